#pragma once

#include "compiler/graph/graph.hpp"
#include "plan/plan.hpp"

namespace cleave {

/// What one phase computes, as a graph with no loops. After the start, a state is a node with no stage. So is
/// what a repeated step takes as its first input, which comes right before that step.
Graph phase_of(const Graph& graph, Phase phase);

SimulationKey simulation_key(const Graph& graph);

}  // namespace cleave
