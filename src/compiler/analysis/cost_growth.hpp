#pragma once

#include "compiler/graph/graph.hpp"

namespace cleave {

/// A generous bound on how many times longer a kernel of `after` may run than the same kernel of `before`,
/// from how far sizes and numbers have moved. It is infinite after any other change, such as of a choice.
double cost_growth(const Graph& before, const Graph& after);

}  // namespace cleave
