#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "platform/temporary_file.hpp"

// Files in and out. Failures throw an Error that names the file and the cause.
// Safe to call from any thread.
namespace cleave {

/// Every byte of a file or a pipe. A file longer than `max_bytes` is refused before it is read;
/// a pipe, once it has given more than that.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// The same for every way of naming one file, which need not exist.
std::string identity(const std::filesystem::path& path);

/// An open file to read any part of, any number of times. A pipe is first copied to memory.
class InputFile {
public:
    InputFile(std::filesystem::path path, std::size_t max_pipe_bytes);

    const std::filesystem::path& path() const { return path_; }
    const Descriptor& descriptor() const { return descriptor_; }
    std::size_t size() const { return size_; }

    /// Fewer bytes where the file ends. Its Error gives only the cause.
    std::string read(std::size_t offset, std::size_t count) const;

private:
    std::filesystem::path path_;
    Descriptor descriptor_;
    std::size_t size_ = 0;
};

/// `write_file` for what is written bit by bit, or by another process. Nothing shows until `commit`.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);

    const std::filesystem::path& path() const { return path_; }
    /// An empty file that can be read, written and sought in.
    const Descriptor& descriptor() const { return file_ ? file_->descriptor() : memory_; }
    void commit();

private:
    std::filesystem::path path_, target_;
    std::optional<TemporaryFile> file_;
    Descriptor memory_;  // in place of the file, on the way to a device or a pipe
};

/// Replaces the file in one step: after a failure the old one is whole and nothing else is left behind.
/// Follows symbolic links, keeps an existing file's permissions, and refuses a read-only file, even for
/// root. A device or a pipe is written to, never replaced.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws what `write_file` would, as far as can be told without touching the disk. Call before long work.
void require_writable(const std::filesystem::path& path);

}  // namespace cleave
