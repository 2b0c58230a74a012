#pragma once

#include <map>
#include <string>

#include "platform/file_system.hpp"

namespace cleave {

/// Notices changes to files by their names, so it is all one whether an editor writes in place, renames
/// another file over the old, or deletes it first. It polls, which also works on network disks.
class FileWatch {
public:
    /// Call it before reading the file, which need not exist.
    void add(const std::string& path);

    /// Whether a file differs from when it was added, and has been still since the last call, so that a
    /// save in progress is not taken for the finished file. It says so once for each change.
    bool has_changed();

private:
    struct Entry {
        FileStamp read, seen;
    };

    std::map<std::string, Entry> files_;
};

}  // namespace cleave
