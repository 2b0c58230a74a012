#pragma once

#include "runtime/device/device.hpp"

namespace cleave {

/// Reads the times that a driver stamps on commands. They should be nanoseconds, but Apple's are about 42
/// times too few, and Mesa 22's are always 0. So a GPU's clock is first compared with the host's.
class DeviceClock {
public:
    /// The queue has profiling on.
    DeviceClock(const Device& device, const cl::Context& context, const cl::CommandQueue& queue);

    /// Otherwise commands have to be timed on the host.
    bool is_running() const { return rate_ > 0; }

    /// How much time passes on it while the host's passes by 1.
    double rate() const { return rate_; }

    // These need a clock that is running.
    double ms_between(cl_ulong earlier, cl_ulong later) const;
    double ms_of(const cl::Event& finished) const;

private:
    double rate_ = 1;
};

}  // namespace cleave
