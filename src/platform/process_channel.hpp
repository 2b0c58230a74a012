#pragma once

#include <atomic>
#include <chrono>
#include <span>

#include "platform/descriptor.hpp"

namespace cleave {

/// A two-way stream of bytes to another process.
class ProcessChannel {
public:
    ProcessChannel(Descriptor in, Descriptor out) : in_(std::move(in)), out_(std::move(out)) {}

    /// These functions transfer all the bytes, or return false if the other end closes first.
    bool write(std::span<const std::byte> bytes) const;
    bool read(std::span<std::byte> bytes) const;

    /// Reads up to `bytes.size()` bytes and returns the count, which is 0 only at the end of the stream.
    std::size_t read_some(std::span<std::byte> bytes) const;

    /// Closes the sending direction, so that the other process reads the end of the stream.
    void end_writing();
    /// Closes the receiving direction, which also wakes any thread that is waiting to read.
    void close_reading();

    /// Returns whether there is data or an end of stream to read, waiting up to `timeout` for either.
    bool is_readable(std::chrono::milliseconds timeout) const;

private:
    Descriptor in_, out_;
    std::atomic<bool> is_closed_ = false;
};

}  // namespace cleave
