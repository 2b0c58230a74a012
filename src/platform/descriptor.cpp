#include "platform/descriptor.hpp"

#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace cleave {
namespace {

/// Limits the size of one read or write, because Windows and macOS refuse to transfer 2 GiB in one call.
unsigned chunk_size(std::size_t bytes) {
    return static_cast<unsigned>(std::min<std::size_t>(bytes, 1 << 30));
}

}  // namespace

Descriptor::~Descriptor() {
    if (*this) ::close(number_);
}

std::ptrdiff_t Descriptor::read(std::span<std::byte> bytes) const {
    return retry_if_interrupted([&] { return ::read(number_, bytes.data(), chunk_size(bytes.size())); });
}

bool Descriptor::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const auto count =
            retry_if_interrupted([&] { return ::write(number_, bytes.data(), chunk_size(bytes.size())); });
        if (count < 0) return false;
        bytes.remove_prefix(count);
    }
    return true;
}

bool Descriptor::write_at(std::size_t offset, std::string_view bytes) const {
    return ::lseek(number_, static_cast<off_t>(offset), SEEK_SET) >= 0 && write(bytes);
}

std::string last_system_error() {
    return std::generic_category().message(errno);
}

}  // namespace cleave
