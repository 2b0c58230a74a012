#pragma once

#include <span>

#include "plan/plan.hpp"

namespace cleave {

/// What a device can hold, in bytes.
struct MemoryLimits {
    std::string device;
    std::uint64_t memory = 0, largest_allocation = 0;

    bool holds(std::span<const BufferLayout> layouts) const;

    /// Such as "1025 MiB in one piece, and Iris allows 256 MiB", for layouts that it does not hold.
    std::string shortfall(std::span<const BufferLayout> layouts) const;
};

/// Those of the plan's buffers that stay on the device.
std::vector<BufferLayout> resident_layouts(const Plan& plan);

}  // namespace cleave
