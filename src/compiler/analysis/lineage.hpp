#pragma once

#include <vector>

#include "compiler/graph/graph.hpp"

// These functions trace where a node's values come from.
namespace cleave {

/// Returns whether the node's result lies between 0 (black) and 1 (white), whatever the range of its input.
bool has_unit_range(const Node& node);

/// Returns whether the node is one channel that another stage has made of data or of integers, and so has no
/// reason to lie between 0 and 1.
bool comes_from_data(const Graph& graph, const Node& node);

/// Returns whether the node takes its colours from a colour table, which makes its result sRGB.
bool maps_colours(const Node& node);

/// Returns the chain's inputs that `node` is computed from, in this simulation step or an earlier one. The
/// search does not pass through a node for which `stops` returns true.
std::vector<const Node*> upstream_inputs(const Graph& graph, const Node& node, bool (*stops)(const Node&));

/// Identifies the values that a graph computes from given inputs.
using ResultKey = HashKey<struct ResultTag>;

/// Returns a key that is equal for graphs that compute the same values from the same inputs.
ResultKey result_key(const Graph& graph);

}  // namespace cleave
