#pragma once

#include "compiler/graph/graph.hpp"

// What a node's values are made from.
namespace cleave {

/// Whether its result is black to white, or a colour, whatever its input's range.
bool makes_tones(const Node& node);

/// Whether it takes its colours from a colour table, and so makes sRGB.
bool maps_colours(const Node& node);

/// The inputs that reach `node`, in this step or an earlier one, without passing a node that `stops` them.
std::vector<const Node*> inputs_behind(const Graph& graph, const Node& node, bool (*stops)(const Node&));

}  // namespace cleave
