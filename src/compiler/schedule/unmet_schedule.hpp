#pragma once

#include "compiler/analysis/stage_analyses.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

/// Adds a warning to the plan for each picture that the variant asks to be local, and that is not.
void warn_of_unmet_schedule(const Graph& graph, const Variant& variant, const PlanOptions& options,
                            StageAnalyses& analyses, Plan& plan);

}  // namespace cleave
