#pragma once

#include "compiler/graph/graph.hpp"

namespace cleave {

/// When a launch runs: once, at each step of the simulation, or once a frame.
enum class Phase { Start, Step, Draw };

/// What one phase computes, as a graph with no loops. After the start, a state is a node with no stage. So is
/// what a repeated step takes as its first input, which comes right before that step.
Graph phase_of(const Graph& graph, Phase phase);

/// Equal for graphs that can go on with each other's states, at whatever size.
std::size_t simulation_identity(const Graph& graph);

}  // namespace cleave
