#pragma once

#include "runtime/device/device.hpp"

namespace cleave {

/// Converts a driver's profiling timestamps to milliseconds. Timestamps should count nanoseconds, but Apple's
/// are about 42 times too small, and Mesa 22's are always 0. A GPU's clock is therefore calibrated against
/// the host's.
class DeviceClock {
public:
    /// The queue must have profiling enabled.
    DeviceClock(const Device& device, const cl::Context& context, const cl::CommandQueue& queue);

    /// Returns whether the timestamps advance. If they do not, commands have to be timed on the host.
    bool is_running() const { return rate_ > 0; }

    /// Returns the speed of the device's clock relative to the host's.
    double rate() const { return rate_; }

    // These require `is_running()`.
    double ms_between(cl_ulong earlier, cl_ulong later) const;
    double ms_of(const cl::Event& finished) const;

private:
    double rate_ = 1;
};

}  // namespace cleave
