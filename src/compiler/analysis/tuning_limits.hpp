#pragma once

#include "compiler/graph/graph.hpp"

// What tuning must leave alone. A tuning is checked at one size and used at all, so it may change only what
// cannot matter at any.
namespace cleave {

/// Why another size of work-group might change what the node computes; empty if it cannot.
std::string reason_to_keep_groups(const Node& node);

/// `tuned`, with the groups, the shape and the cuts of `usual` wherever the graph's code may depend on them.
Variant keeping_declarations(Variant tuned, const Variant& usual, const Graph& graph, bool is_on_cpu);

}  // namespace cleave
