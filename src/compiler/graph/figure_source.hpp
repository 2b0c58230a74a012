#pragma once

#include <vector>

#include "compiler/graph/graph.hpp"

// These functions find out what a figure shows, by following its picture back through the graph.
namespace cleave {

/// Returns whether the stage has a `Figure` parameter of its own.
bool is_figure(const StageUse& use);

/// Checks a figure's use. If a `colormap` coloured its picture, this gives the figure that stage's table and
/// limits, and makes that stage's values its first input, so that automatic limits agree too.
void prepare_figure(const Graph& graph, StageUse& use, std::vector<std::size_t>& inputs);

/// Gives a figure room for its labels, unless the chain states its size. `output` has the picture's
/// proportions.
void choose_paper(StageUse& use, Size output);

/// Returns the earliest node that covers the same area as `picture`, and so has the pixels that the user
/// counts.
const Node& grid_behind(const Graph& graph, std::size_t picture, const Catalogue& catalogue);

}  // namespace cleave
