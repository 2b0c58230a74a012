#pragma once

#include <functional>
#include <vector>

#include "runtime/device/device.hpp"

namespace cleave {

/// Starts the OpenCL drivers and returns their devices. Unlike `list_devices`, this function changes the
/// process: it may set environment variables, pin a CPU driver's threads, and silence standard error while a
/// user's kernel is built. Call it before any other use of OpenCL.
///
/// If the launch of a user's kernel crashes, the process ends with a message that names the kernel. A child
/// process gives `report_compiler_crash` instead, which is called if the driver was still compiling. It then
/// ends by the signal, from which its parent learns the rest.
std::vector<Device> start_drivers(std::function<void()> report_compiler_crash = {});

}  // namespace cleave
