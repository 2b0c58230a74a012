#pragma once

#include "compiler/graph/graph.hpp"

namespace cleave {

/// Appends the node that a loop's passes read in place of `source`, and returns its index.
std::size_t open_loop(Graph& graph, std::size_t source, const std::string& name);

/// Makes a loop of the nodes after `start`. The last of them is its result, and `until` may name another.
/// Throws if they cannot be repeated.
void close_loop(Graph& graph, std::size_t start, const Expression& turns, const Variables& variables,
                const std::string& until);

/// Describes a picture, as in "320x180 of float".
std::string size_and_format(const Node& node);

}  // namespace cleave
