#include "session/recent_files.hpp"

#include <algorithm>

#include "engine/json_records.hpp"

namespace cleave {
namespace {

constexpr int recent_files_format = 1;
constexpr std::size_t max_recent_files = 8;

bool is_existing_file(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

}  // namespace

RecentFiles::RecentFiles(const std::filesystem::path& folder) : record_(folder / "files.json") {
    read();
}

void RecentFiles::read() {
    try {
        paths_ =
            read_records(record_.parent_path(), recent_files_format).at(record_).at("files").get<Strings>();
    } catch (const std::exception&) {
        return;
    }
    paths_.resize(std::min(paths_.size(), max_recent_files));
    std::erase_if(paths_, [](const std::string& path) { return !is_existing_file(path); });
}

void RecentFiles::add(const std::string& path) {
    if (!is_existing_file(path)) return;
    const std::string absolute = std::filesystem::absolute(path).lexically_normal().string();
    if (!paths_.empty() && paths_[0] == absolute) return;
    read();  // Another window may have added to the list.
    std::erase(paths_, absolute);
    paths_.insert(paths_.begin(), absolute);
    paths_.resize(std::min(paths_.size(), max_recent_files));
    try {
        write_record(record_, {{"format", recent_files_format}, {"files", paths_}});
    } catch (const std::exception&) {
        return;
    }
}

}  // namespace cleave
