#include "engine/catalogue_files.hpp"

#include <filesystem>

#include "core/error.hpp"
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

Names copy_companions(const Catalogue& catalogue, const std::string& demo, const std::string& chain) {
    const Catalogue::Files files = catalogue.companions_of(demo);
    for (const auto& [name, text] : files) {
        const std::string path = path_beside(chain, name);
        if (std::error_code ignored; std::filesystem::exists(path, ignored) && read_user_text(path) != text)
            throw Error("{} needs its own {}, and another file has that name; use another folder", chain,
                        path);
    }
    return names_of(files, [&](const auto& file) {
        std::string path = path_beside(chain, file.first);
        write_file(path, std::string(file.second));
        return path;
    });
}

}  // namespace cleave
