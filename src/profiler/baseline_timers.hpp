#pragma once

#include "profiler/interleaved_timing.hpp"

// What a device does with the least possible work, to measure kernels against.
namespace cleave {

/// Times one of a train of launches that do nothing, by the wall clock.
Timer launch_timer(Engine& engine);

/// Times a kernel that reads half of `bytes` and writes the other half, by the device's clock.
Timer copy_timer(Engine& engine, std::size_t bytes);

}  // namespace cleave
