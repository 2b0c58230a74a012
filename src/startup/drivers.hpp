#pragma once

#include "runtime/device/device.hpp"

namespace cleave {

/// Starts the OpenCL drivers in the way that suits this program, and returns their devices. Unlike
/// `list_devices`, it may set environment variables, place a CPU driver's threads, and silence standard error
/// while a user's kernel is built. Call it before any other use of OpenCL.
std::vector<Device> start_drivers();

}  // namespace cleave
