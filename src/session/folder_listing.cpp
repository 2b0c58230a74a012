#include "session/folder_listing.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "core/error.hpp"
#include "platform/files.hpp"

namespace cleave {

FolderListing list_folder(const std::filesystem::path& folder) {
    constexpr std::size_t max_entries = 20000;
    FolderListing listing{folder};
    std::vector<std::tuple<bool, std::string, std::string>>
        sorted;  // whether it is a file, and its name twice
    std::error_code failure, ignored;
    for (std::filesystem::directory_iterator entry(folder, failure), end;
         entry != end && sorted.size() < max_entries; entry.increment(failure)) {
        const std::string name = entry->path().filename().string();
        sorted.emplace_back(!entry->is_directory(ignored), lower_case(name), name);
    }
    std::ranges::sort(sorted);
    for (auto& [is_file, key, name] : sorted) listing.entries.push_back({std::move(name), !is_file});
    if (failure) listing.problem = fmt::format("Cannot list {}: {}", folder.string(), failure.message());
    if (sorted.size() == max_entries)
        listing.problem = fmt::format("Only {} files are listed. Type the name of any other.", max_entries);
    return listing;
}

std::string expand_home(const std::string& typed) {
    const char* home = std::getenv("HOME");
    return typed.starts_with("~/") && home != nullptr ? home + typed.substr(1) : typed;
}

std::vector<CameraDevice> list_cameras() {
    const FolderListing devices = list_folder("/sys/class/video4linux");
    std::vector<CameraDevice> cameras;
    for (const FolderListing::Entry& device : devices.entries) {
        const auto property = [&](const char* name) {
            return std::string(trimmed(read_file(devices.folder / device.name / name, 1 << 16)));
        };
        try {
            // A camera has further devices for its metadata, and only its first gives pictures.
            if (device.name.starts_with("video") && property("index") == "0")
                cameras.push_back({"/dev/" + device.name, property("name")});
        } catch (const Error&) {
            continue;  // It has just been unplugged.
        }
    }
    return cameras;
}

}  // namespace cleave
