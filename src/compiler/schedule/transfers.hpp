#pragma once

#include <optional>

#include "chain/chain.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

/// Adds the transfers between host and device that the plan's C++ functions need, and those that the variant
/// asks for. `result` is the buffer of the last stage's result. The launches from index `presenting` on only
/// prepare that result for display.
void add_transfers(Plan& plan, const Variant& variant, const PlanOptions& options,
                   std::optional<std::size_t> result, std::size_t presenting);

}  // namespace cleave
