#pragma once

#include "language/pass.hpp"
#include "language/typed/module.hpp"

// A stage can be rewritten to compute several rows in one call. What does not depend on the row, such as a
// loop's counter, a weight or a function of x, is then computed once for all of them. And the rows' sums do
// not wait for each other, so a processor can work on them together.
namespace cleave::lanes {

inline constexpr int max_rows_at_once = 4;

/// Returns how many rows the pass is fastest with. It must be able to run in lanes, with that weight.
int best_rows_at_once(const typed::Module& module, const Pass& pass, std::size_t weight);

/// Returns the module with the pass's function rewritten. It then returns a struct with the members `row0`,
/// `row1` and so on, for the rows from y down. `best_rows_at_once` must be more than 1.
typed::Module with_several_rows(const typed::Module& module, const Pass& pass, int rows);

}  // namespace cleave::lanes
