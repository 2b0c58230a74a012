#pragma once

#include <map>
#include <vector>

#include "runtime/device/executor.hpp"

namespace cleave {

/// Holds the host's copies of a plan's buffers. It transfers them to and from the device, and runs the C++
/// functions that work on them.
class HostBuffers {
public:
    /// Downloads the inputs that the host will need. `buffers` are the plan's buffers on the device.
    HostBuffers(const Executor& executor, const Plan& plan, const std::vector<DeviceImage>& buffers);
    HostBuffers(HostBuffers&&) = default;
    ~HostBuffers();

    /// Enqueues a transfer. `on_device` is the memory that currently holds the transfer's buffer.
    cl::Event transfer(const BufferTransfer& wanted, const DeviceImage& on_device);

    /// Runs a launch's C++ function, and returns its time in milliseconds. It first waits for the transfers
    /// of the function's buffers, but not for any other work.
    double call(const Launch& launch);

private:
    /// The host's copy of one buffer.
    struct Copy {
        BufferLayout layout;
        std::vector<float> values;
        cl::Event transfer;  ///< the latest transfer of this buffer
    };

    cl::Event enqueue(BufferTransfer::Direction direction, Copy& copy, const DeviceImage& on_device);

    const Executor& executor_;
    std::map<std::size_t, Copy> copies_;
};

}  // namespace cleave
