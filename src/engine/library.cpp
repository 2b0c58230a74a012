#include "engine/library.hpp"

#include "embedded/embedded.hpp"
#include "platform/files.hpp"

namespace cleave {

std::string read_user_text(const std::string& path) {
    constexpr std::size_t max_text_bytes = std::size_t{1} << 20, max_cube_bytes = std::size_t{1} << 29;
    return read_file(path, lower_case(path).ends_with(".cube") ? max_cube_bytes : max_text_bytes);
}

Catalogue load_catalogue() {
    return {embedded_files(), read_user_text};
}

}  // namespace cleave
