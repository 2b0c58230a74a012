#pragma once

#include "plan/plan.hpp"

// Plans for a device that cannot hold a chain's pictures whole.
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

/// Keeps large pictures on the host, for launches to take a band of rows at a time. The cuts are the
/// planner's own. Throws if the pictures that something needs whole do not fit.
Plan make_tiled_plan(const Graph& graph, PlanOptions options, const Catalogue& catalogue,
                     const MemoryLimits& limits);

}  // namespace cleave
