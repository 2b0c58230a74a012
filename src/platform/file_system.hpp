#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <tuple>

#include "platform/descriptor.hpp"

// File operations that each operating system implements differently. When one fails, it returns false and
// sets errno.
namespace cleave {

/// Returns whether this process may write to the file, or create files in the folder.
bool may_write(const std::filesystem::path& path);

/// Gives `file` the owner and permissions of `model`, as far as the system allows.
void copy_permissions(const Descriptor& file, const std::filesystem::path& model);

/// Flushes `file`, whose path is `from`, to the disk, and then atomically renames it to `to`.
bool flush_and_rename(const Descriptor& file, const std::filesystem::path& from,
                      const std::filesystem::path& to);

/// Identifies one version of a file. The stamp changes with any change to the file, even one that restores
/// its modification time. A missing file has a stamp of zeros.
using FileStamp = std::array<std::int64_t, 4>;
FileStamp stamp_of(const std::filesystem::path& path);

/// Returns whether the file of `a` was last changed before the file of `b`.
inline bool is_older(const FileStamp& a, const FileStamp& b) {
    return std::tie(a[0], a[1]) < std::tie(b[0], b[1]);
}

/// Locks the file until it is closed or the process ends. It does nothing on a file system without locks.
void hold_lock(const Descriptor& file);

/// Returns whether another descriptor holds the file's lock.
bool is_locked(const Descriptor& file);

}  // namespace cleave
