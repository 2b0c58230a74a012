#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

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
    using Stamp = std::array<std::int64_t, 4>;
    struct Entry {
        Stamp read, seen;
    };

    static Stamp stamp_of(const std::string& path);

    std::map<std::string, Entry> files_;
};

}  // namespace cleave
