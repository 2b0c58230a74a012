#include "platform/process_channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

// On POSIX systems, one socket carries both directions.
namespace cleave {

bool ProcessChannel::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const std::size_t portion = std::min<std::size_t>(bytes.size(), 1 << 30);
        const ssize_t count =
            retry_if_interrupted([&] { return ::send(out_.get(), bytes.data(), portion, MSG_NOSIGNAL); });
        if (count <= 0) return false;
        bytes = bytes.subspan(count);
    }
    return true;
}

void ProcessChannel::end_writing() {
    ::shutdown(out_.get(), SHUT_WR);
}

void ProcessChannel::close_reading() {
    is_closed_ = true;
    ::shutdown(in_.get(), SHUT_RDWR);
}

bool ProcessChannel::is_readable(std::chrono::milliseconds timeout) const {
    pollfd wanted{in_.get(), POLLIN};
    return ::poll(&wanted, 1, static_cast<int>(timeout.count())) > 0;
}

}  // namespace cleave
