#pragma once

#include "compiler/schedule/planner.hpp"
#include "plan/memory_limits.hpp"

// Plans for a device that cannot hold a chain's pictures whole.
namespace cleave {

/// Keeps large pictures on the host, for launches to take a band of rows at a time. The cuts are the
/// planner's own. Throws if the pictures that something needs whole do not fit.
Plan make_tiled_plan(const Graph& graph, PlanOptions options, CodeCache& code, const MemoryLimits& limits);

}  // namespace cleave
