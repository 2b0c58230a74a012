#pragma once

#include "compiler/graph/graph.hpp"
#include "plan/plan.hpp"

namespace cleave {

/// Returns what one phase computes, as a graph without cycles. After the start phase, each state is a
/// StateRead.
Graph phase_of(const Graph& graph, Phase phase);

/// Returns a key that is equal for graphs whose simulations can continue from each other's states.
SimulationKey simulation_key(const Graph& graph);

}  // namespace cleave
