#pragma once

#include "compiler/code_cache.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

inline constexpr int max_turns_at_once = 4;

/// Rewrites each loop of a phase whose turns cost less if several share a launch. It becomes a loop that
/// takes those turns at once, and then a loop for the turns that are left over.
Graph with_loops_unrolled(Graph phase, const Variant& variant, const PlanOptions& options, CodeCache& code);

/// Gives each loop whose length can change a length for which it needs every kernel that it may come to need.
/// Returns whether there is such a loop.
bool lengthen_for_every_kernel(Graph& graph);

}  // namespace cleave
