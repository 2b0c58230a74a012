#pragma once

#include <string>

#include "compiler/graph/graph.hpp"

namespace cleave {

/// A pass that has code in some file.
struct TracedNode {
    std::size_t index = 0;
    bool uses_cpu_kernel = false;  ///< the code is that of the kernel that the pass names with `on_cpu`
};

/// Returns the node whose function holds or calls that line of the file, or else one that has code in the
/// file. Of several, it returns the one nearest the node called `shown`. Throws if there is none.
TracedNode find_traced_node(const Graph& graph, const std::string& shown, const std::string& file, int line);

/// Appends a copy of a node that reads the same pictures, and returns its index. The copy is in no loop and
/// is no state. It computes what the node does in the last turn of a loop, or in the first if the loop can
/// stop by itself.
std::size_t append_copy(Graph& graph, std::size_t node);

/// Returns the name of a node's copy.
std::string copy_name(const std::string& name);

}  // namespace cleave
