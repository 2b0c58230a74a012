#pragma once

#include <vector>

#include "runtime/device/device.hpp"

namespace cleave {

/// Says what happens if a user's kernel crashes this process.
enum class Crashes {
    AreExplained,  ///< the process ends with a message that names the kernel
    AreLeftAlone,  ///< it ends by the signal, from which its parent learns what happened
};

/// Starts the OpenCL drivers and returns their devices. Unlike `list_devices`, this function changes the
/// process: it may set environment variables, pin a CPU driver's threads, and silence standard error while a
/// user's kernel is built. Call it before any other use of OpenCL.
std::vector<Device> start_drivers(Crashes crashes = Crashes::AreExplained);

}  // namespace cleave
