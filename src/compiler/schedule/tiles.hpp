#pragma once

#include "compiler/schedule/planner.hpp"
#include "plan/memory_limits.hpp"

namespace cleave {

/// Returns a plan for a device that cannot hold the chain's pictures whole. Large pictures stay on the host,
/// and each launch processes a band of rows at a time. The cuts are chosen automatically. Throws if the
/// pictures that cannot be tiled do not fit on the device.
Plan make_tiled_plan(const Graph& graph, PlanOptions options, CodeCache& code, const MemoryLimits& limits);

}  // namespace cleave
