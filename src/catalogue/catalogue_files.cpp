#include "catalogue/catalogue_files.hpp"

#include <algorithm>
#include <filesystem>
#include <regex>

#include "core/error.hpp"
#include "embedded/embedded.hpp"
#include "platform/files.hpp"

namespace cleave {
namespace {

namespace fs = std::filesystem;

fs::path real_folder_of(const std::string& file) {
    return canonical_path(fs::absolute(file).parent_path());
}

/// Returns whether `path` is inside `folder`, which must be a canonical path.
bool is_within(const fs::path& path, const fs::path& folder) {
    const fs::path inner = fs::path(canonical_path(path)).lexically_relative(folder);
    return !inner.empty() && *inner.begin() != "..";
}

void require_matching_extension(const std::string& path) {
    if (path.find('\0') != std::string::npos) throw Error("a file's name cannot hold a null character");
    if (std::error_code ignored; suffix_of(path).empty() || !fs::exists(path, ignored)) return;
    const std::string target = canonical_path(path);
    if (is_source_file(path) ? !is_source_file(target) : suffix_of(path) != suffix_of(target))
        throw Error("cannot read {}: it is a link to a file of another kind", path);
}

/// Returns a file's stem as an OpenCL C identifier, or "my_filter" if the stem would be invalid or reserved.
std::string function_name(const std::string& stem) {
    const std::regex usable("[A-Za-z][A-Za-z0-9_]*"),
        taken(
            "kernel|stage|global|local|constant|private|const|static|inline|struct|union|enum|if|else|for|do|"
            "while|switch|case|default|"
            "break|continue|return|goto|void|main|(u?(char|short|int|long)|float|double|half|bool)[0-9]*|in|"
            "out|x|y|at|input[0-9]*");
    const std::string name = std::regex_replace(stem, std::regex("[^A-Za-z0-9]+"), "_");
    return std::regex_match(name, usable) && !std::regex_match(name, taken) ? name : "my_filter";
}

}  // namespace

std::string read_user_text(const std::string& path) {
    constexpr std::size_t max_cube_bytes = std::size_t{1} << 29;
    require_matching_extension(path);
    return read_file(path, lower_case(path).ends_with(".cube") ? max_cube_bytes : max_source_bytes);
}

bool is_beside_or_below(const std::string& file, const std::string& neighbour) {
    return is_within(file, real_folder_of(neighbour));
}

void require_in_project(const std::string& path, const std::string& owner) {
    const fs::path own = real_folder_of(owner);
    for (const fs::path& project : {own, own.parent_path(), fs::path(canonical_path("."))})
        if ((project == own || project.has_relative_path()) && is_within(own, project) &&
            is_within(path, project))
            return;
    throw Error(
        "cannot read {}: it is outside the project of {}; move it, or run cleave in a folder that holds both",
        path, owner);
}

Catalogue load_catalogue(std::vector<CatalogueExtension> extensions, std::optional<Strings> parse_server) {
    return {embedded_files(), read_user_text, require_in_project, std::move(extensions),
            std::move(parse_server)};
}

std::string starter_for(const Catalogue& catalogue, const std::string& starter, const fs::path& path) {
    return std::regex_replace(catalogue.starter(starter, lower_case(path.extension().string())),
                              std::regex("STARTER"), function_name(path.stem().string()));
}

std::string unused_path(const fs::path& wanted, const std::function<bool(const std::string&)>& is_taken) {
    fs::path path = wanted;
    std::error_code ignored;
    for (int number = 2;
         fs::exists(fs::symlink_status(path, ignored)) || (is_taken && is_taken(path.string())); ++number)
        path.replace_filename(
            fmt::format("{}_{}{}", wanted.stem().string(), number, wanted.extension().string()));
    return path.string();
}

Strings copy_companions(const Catalogue& catalogue, const std::string& demo, const std::string& chain,
                        const Strings& own) {
    Catalogue::Files files = catalogue.companion_files_of(demo);
    // If the editor has copied a demo's code into a folder, the chain needs none of it beside itself.
    const bool uses_originals = std::ranges::any_of(files, [&](const auto& file) {
        return std::ranges::any_of(own, [&](const std::string& kernel) {
            return kernel.starts_with(built_in_prefix) && fs::path(kernel).filename() == file.first;
        });
    });
    std::erase_if(files, [&](const auto& file) {
        return std::ranges::any_of(own, [&](const std::string& copy) {
            std::error_code ignored;
            return fs::equivalent(copy, path_beside(chain, file.first), ignored) ||
                   (!uses_originals && is_source_file(std::string(file.first)) &&
                    fs::exists(path_beside(copy, file.first), ignored));
        });
    });
    for (const auto& [name, text] : files) {
        const std::string path = path_beside(chain, name);
        if (std::error_code ignored; std::filesystem::exists(path, ignored) && read_user_text(path) != text)
            throw Error("{} needs its own {}, and another file has that name; use another folder", chain,
                        path);
    }
    return strings_of(files, [&](const auto& file) {
        std::string path = path_beside(chain, file.first);
        write_file(path, std::string(file.second));
        return path;
    });
}

}  // namespace cleave
