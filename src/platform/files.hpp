#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "platform/temporary_file.hpp"

// Reading and writing files. A failure throws an Error that names the file and the cause. Any thread may call
// these functions.
namespace cleave {

/// Returns the whole contents of a file or a pipe. A file longer than `max_bytes` is refused before it is
/// read, and a pipe is refused once it has delivered more than that.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Returns a canonical path, which is the same for every way of naming one file. The file need not exist.
std::string canonical_path(const std::filesystem::path& path);

/// A file that is open for random access. A pipe is first copied to memory.
class InputFile {
public:
    InputFile(std::filesystem::path path, std::size_t max_pipe_bytes);

    const std::filesystem::path& path() const { return path_; }
    const Descriptor& descriptor() const { return descriptor_; }
    std::size_t size() const { return size_; }

    /// Returns up to `count` bytes, or fewer if the file ends. An Error gives the cause but not the file's
    /// name.
    std::string read(std::size_t offset, std::size_t count) const;

private:
    std::filesystem::path path_;
    Descriptor descriptor_;
    std::size_t size_ = 0;
};

/// Replaces a file as `write_file` does, for output that is written in pieces or by another process. The
/// destination does not change until `commit` is called.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);

    const std::filesystem::path& path() const { return path_; }
    /// Returns the descriptor to write to. It starts as an empty file, and supports reading and seeking.
    const Descriptor& descriptor() const { return file_ ? file_->descriptor() : memory_; }
    void commit();

private:
    std::filesystem::path path_, target_;
    std::optional<TemporaryFile> file_;
    Descriptor memory_;  // used instead of `file_` when the destination is a device or a pipe
};

/// Replaces a file atomically: after a failure, the old file is intact and no temporary file remains. The
/// function follows symbolic links, keeps an existing file's permissions, and refuses a read-only file even
/// for root. A device or a pipe is written to, never replaced.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws the error that `write_file` would throw, as far as that can be known without writing. Call it
/// before starting long work.
void require_writable(const std::filesystem::path& path);

}  // namespace cleave
