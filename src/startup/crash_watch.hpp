#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "runtime/device/opencl.hpp"

namespace cleave {

/// On a CPU, a kernel's stray access crashes the whole process. This class then ends the process with a
/// message that names the kernel, and status 1. Any thread may use it.
class CrashWatch {
public:
    /// Returns the message. Without one, the process crashes as it would have.
    using Explain = std::function<std::optional<std::string>(const cl::Event& launch)>;

    /// Enqueues a launch, and calls `explain` if the process crashes while that is the oldest unfinished
    /// launch that is being watched.
    cl::Event watch(const std::function<cl::Event()>& enqueue, Explain explain);

private:
    struct Launches;

    std::once_flag started_;
    std::shared_ptr<Launches> launches_;
};

}  // namespace cleave
