#pragma once

#include "compiler/graph/graph.hpp"

namespace cleave {

/// Throws an error that names both ends, if a node reads a kind of picture that it has no use for, such as
/// data where it needs colour. The node's inputs must be in the graph.
void require_right_kinds(const Graph& graph, const Node& node, const Catalogue& catalogue);

/// Returns whether a stage reads one of its inputs only as integers.
bool reads_only_integers(const Stage& stage, const std::string& input, const Catalogue& catalogue);

}  // namespace cleave
