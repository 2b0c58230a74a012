#include "platform/process_channel.hpp"

#include <fcntl.h>

#include <thread>

#include "platform/windows/handle.hpp"

// On Windows, each direction has its own pipe.
namespace cleave {

bool ProcessChannel::write(std::span<const std::byte> bytes) const {
    return out_ && out_.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void ProcessChannel::end_writing() {
    out_ = Descriptor();
}

void ProcessChannel::close_reading() {
    is_closed_ = true;
    ::CancelIoEx(handle_of(in_), nullptr);
}

// This polls, because Windows cannot wait on an anonymous pipe.
bool ProcessChannel::is_readable(std::chrono::milliseconds timeout) const {
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    for (DWORD count = 0;
         ::PeekNamedPipe(handle_of(in_), nullptr, 0, nullptr, &count, nullptr) && count == 0;) {
        if (std::chrono::steady_clock::now() >= deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
}

}  // namespace cleave
