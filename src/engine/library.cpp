#include "engine/library.hpp"

#include "embedded/embedded.hpp"
#include "platform/files.hpp"

namespace cleave {

Catalogue load_catalogue() {
    constexpr std::size_t max_text_bytes = std::size_t{1} << 20;
    return {embedded_files(), [](const std::string& path) { return read_file(path, max_text_bytes); }};
}

}  // namespace cleave
