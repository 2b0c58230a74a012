#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace cleave {

/// How much memory a device has and how much it can allocate at once, in bytes.
struct MemoryLimits {
    std::string device;
    std::uint64_t memory = 0, largest_allocation = 0;

    /// Returns whether all these buffers fit on the device at the same time.
    bool holds(std::span<const BufferLayout> layouts) const;

    /// Returns why the buffers do not fit, such as "1025 MiB in one piece, and Iris allows 256 MiB".
    std::string shortfall(std::span<const BufferLayout> layouts) const;
};

/// Returns the layouts of the plan's buffers that stay on the device.
std::vector<BufferLayout> resident_layouts(const Plan& plan);

}  // namespace cleave
