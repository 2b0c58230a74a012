#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace cleave {

/// Owns a file descriptor, which is negative if opening failed.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) ::close(number_);
    }

    int get() const { return number_; }

    /// A name for the open file, for a library that wants one. Opening it gives a position of its own.
    std::string alias() const { return "/dev/fd/" + std::to_string(number_); }

    /// False, with errno set, on failure.
    bool write(std::string_view bytes) const {
        while (!bytes.empty()) {
            const ssize_t count = TEMP_FAILURE_RETRY(::write(number_, bytes.data(), bytes.size()));
            if (count < 0) return false;
            bytes.remove_prefix(count);
        }
        return true;
    }

private:
    int number_;
};

inline std::string last_system_error() {
    return std::generic_category().message(errno);
}

}  // namespace cleave
