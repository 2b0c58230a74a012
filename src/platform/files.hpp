#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

// Whole files in and out. Failures throw an Error that names the file and the cause.
// Safe to call from any thread.
namespace cleave {

/// Every byte of a file or a pipe. A file longer than `max_bytes` is refused before it is read;
/// a pipe, once it has given more than that.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Replaces the file in one step: after a failure the old one is whole and nothing else is left behind.
/// Follows symbolic links, keeps an existing file's permissions, and refuses a read-only file, even for
/// root. A device or a pipe is written to, never replaced. The process must ignore SIGXFSZ for a file
/// size limit to be an Error.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws what `write_file` would, as far as can be told without touching the disk. Call before long work.
void require_writable(const std::filesystem::path& path);

}  // namespace cleave
