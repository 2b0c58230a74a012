#pragma once

#include <map>
#include <string>

#include "platform/file_system.hpp"

namespace cleave {

/// Detects changes to a set of files. It checks them by path, so it works whether an editor writes in place,
/// renames a new file over the old one, or deletes the old one first. It polls, which also works on network
/// disks.
class FileWatch {
public:
    /// Starts watching a file, which need not exist. Call this before reading the file.
    void add(const std::string& path);

    /// Returns true once for each change to the files. A change is reported only when the files are the same
    /// as at the previous call, so that a save in progress is not mistaken for the finished file.
    bool has_changed();

private:
    /// A file's stamp when it was added or last reported, and its stamp at the latest poll.
    struct Entry {
        FileStamp read, seen;
    };

    std::map<std::string, Entry> files_;
};

}  // namespace cleave
