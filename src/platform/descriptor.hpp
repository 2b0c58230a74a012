#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace cleave {

/// Owns a file descriptor, which is negative if opening failed. Every failure sets errno. A child process
/// inherits a descriptor only if it is passed explicitly.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    enum class Opening {
        Read,
        Write,          ///< opens an existing device or pipe
        Create,         ///< creates a new file for reading and writing; fails if it exists
        CreatePrivate,  ///< like Create, but only the owner has access
    };
    static Descriptor open(const std::filesystem::path& path, Opening opening);

    /// Returns an empty file that has no name and is deleted when it is closed.
    static Descriptor nameless();

    int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

    /// Returns a path to the open file, for a library that needs one. Opening that path gives a separate file
    /// position. A nameless file has such a path only on Linux.
    std::string alias() const;

    /// These functions read up to `bytes.size()` bytes. They return the count, 0 at the end of the file, or a
    /// negative number on failure.
    std::ptrdiff_t read(std::span<std::byte> bytes) const;
    std::ptrdiff_t read_at(std::size_t offset, std::span<std::byte> bytes) const;

    /// These functions write all the bytes, or return false.
    bool write(std::string_view bytes) const;
    bool write_at(std::size_t offset, std::string_view bytes) const;

private:
    int number_;
};

/// Returns the system's message for the current errno.
std::string last_system_error();

/// Repeats a system call for as long as a signal interrupts it.
template <typename Call>
auto retry_if_interrupted(const Call& call) {
    auto result = call();
    while (result < 0 && errno == EINTR) result = call();
    return result;
}

}  // namespace cleave
