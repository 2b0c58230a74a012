#pragma once

#include "compiler/graph/graph.hpp"

namespace cleave {

/// Returns a generous bound on how many times longer a kernel of `after` may run than the same kernel of
/// `before`. The bound follows from how much the sizes and numeric values have changed. It is infinite after
/// any other change, such as a different choice.
double cost_growth(const Graph& before, const Graph& after);

}  // namespace cleave
