#pragma once

#include "chain/chain.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

/// Adds to a plan the transfers that its C++ functions need, and those that the variant asks for.
/// `result` is the buffer of the last stage's result, and the launches from `presenting` on only show that.
void add_transfers(Plan& plan, const Variant& variant, const PlanOptions& options,
                   std::optional<std::size_t> result, std::size_t presenting);

}  // namespace cleave
