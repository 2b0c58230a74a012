#pragma once

#include "compiler/code_cache.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

/// Cuts a graph into launches, assigns their buffers and binds their arguments. Kernel sources come from
/// `code`, so only new ones are generated. Automatic ranges must already have been replaced with numbers.
Plan make_plan(const Graph& given, const Variant& variant, const PlanOptions& options, CodeCache& code);

}  // namespace cleave
