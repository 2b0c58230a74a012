#pragma once

#include "compiler/code_cache.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

/// Cuts a graph into launches, assigns their buffers and binds their arguments. Kernels come from `code`,
/// which writes only those that it lacks. Limits that were automatic must be numbers by now.
Plan make_plan(const Graph& graph, const Variant& variant, const PlanOptions& options, CodeCache& code);

}  // namespace cleave
