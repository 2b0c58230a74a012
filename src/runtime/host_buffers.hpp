#pragma once

#include <map>

#include "runtime/device/executor.hpp"

namespace cleave {

/// The host's copies of a plan's buffers, the transfers between those and the device, and the C++ functions
/// that work on them.
class HostBuffers {
public:
    /// Fetches the inputs that it will need from `buffers`, which are the plan's.
    HostBuffers(const Executor& executor, const Plan& plan, const std::vector<DeviceImage>& buffers);
    HostBuffers(HostBuffers&&) = default;
    ~HostBuffers();

    /// Enqueues it. `on_device` is where the launch's buffer is just now.
    cl::Event transfer(const BufferTransfer& wanted, const DeviceImage& on_device);

    /// Waits for the transfers of its own buffers, and no other work. Returns the function's time.
    double call(const Launch& launch);

private:
    struct Copy {
        BufferLayout layout;
        std::vector<float> values;
        cl::Event transfer;  ///< the latest
    };

    cl::Event enqueue(BufferTransfer::Direction direction, Copy& copy, const DeviceImage& on_device);

    const Executor& executor_;
    std::map<std::size_t, Copy> copies_;
};

}  // namespace cleave
