#pragma once

#include <atomic>
#include <chrono>

#include "platform/descriptor.hpp"

namespace cleave {

/// A two-way stream of bytes to another process.
class ProcessChannel {
public:
    ProcessChannel(Descriptor in, Descriptor out) : in_(std::move(in)), out_(std::move(out)) {}

    /// Each moves all of the bytes, and returns false if the other end has gone first.
    bool write(std::span<const std::byte> bytes) const;
    bool read(std::span<std::byte> bytes) const;

    /// Some of the bytes, and how many; 0 only at the end.
    std::size_t read_some(std::span<std::byte> bytes) const;

    /// The other end then reads an end.
    void end_writing();
    /// Ends reading, and with it any wait in another thread.
    void shut();

    /// Whether `read` has bytes or an end to find, waiting up to `timeout` for that.
    bool is_readable(std::chrono::milliseconds timeout) const;

private:
    Descriptor in_, out_;
    std::atomic<bool> is_shut_ = false;
};

}  // namespace cleave
