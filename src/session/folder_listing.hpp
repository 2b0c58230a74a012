#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace cleave {

/// A FolderListing is what a file browser shows of one folder.
struct FolderListing {
    struct Entry {
        std::string name;
        bool is_folder = false;
    };

    std::filesystem::path folder;
    std::vector<Entry> entries;  ///< the folders and then the files, each in alphabetical order
    std::string problem;         ///< why the list is empty or incomplete
};

FolderListing list_folder(const std::filesystem::path& folder);

/// Returns the path with a leading ~ expanded, as a shell would do.
std::string expand_home(const std::string& typed);

/// A camera that is plugged in.
struct CameraDevice {
    std::string path, label;
};

/// Returns the cameras that Video4Linux offers. Other systems have none.
std::vector<CameraDevice> list_cameras();

}  // namespace cleave
