#pragma once

#include "profiler/interleaved_timing.hpp"

// These timers measure the least work that a device can do, as a baseline for real kernels.
namespace cleave {

/// Returns a timer for one empty launch, averaged over a batch and measured by the host's clock.
Timer launch_timer(Engine& engine);

/// Returns a timer for a kernel that reads half of `bytes` and writes the other half, measured by the
/// device's clock.
Timer copy_timer(Engine& engine, std::size_t bytes);

}  // namespace cleave
