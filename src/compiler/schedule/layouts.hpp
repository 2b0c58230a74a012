#pragma once

#include <optional>
#include <span>

#include "compiler/schedule/fusion.hpp"

namespace cleave {

/// Returns the layout in which generated kernels store and read the node, unless there is a better one.
BufferLayout usual_layout(const Node& node);

/// Returns a layout that holds fewer bytes of the node or is quicker for lanes, if its readers allow one.
/// Only generated kernels can read it. `runs` are all the launches of the graph.
std::optional<BufferLayout> compact_layout(const Graph& graph, std::size_t node,
                                           std::span<const FusedRun> runs, const PlanOptions& options,
                                           StageAnalyses& analyses);

}  // namespace cleave
