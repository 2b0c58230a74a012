#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "runtime/device/opencl.hpp"

namespace cleave {

/// On a CPU, a kernel's stray access crashes the whole process. This class then ends the process with a
/// message that names the kernel, and status 1. Any thread may use it.
class CrashWatch {
public:
    /// Prints `message` if the process crashes while this is the oldest unfinished launch that is being
    /// watched.
    void watch(cl::Event launch, std::string message);

private:
    struct Launches;

    std::once_flag started_;
    std::shared_ptr<Launches> launches_;
};

}  // namespace cleave
