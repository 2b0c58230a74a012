#include "platform/process_channel.hpp"

#include <algorithm>

namespace cleave {

bool ProcessChannel::read(std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const std::size_t count = read_some(bytes);
        if (count == 0) return false;
        bytes = bytes.subspan(count);
    }
    return true;
}

std::size_t ProcessChannel::read_some(std::span<std::byte> bytes) const {
    return is_closed_ ? 0 : std::max<std::ptrdiff_t>(0, in_.read(bytes));
}

}  // namespace cleave
