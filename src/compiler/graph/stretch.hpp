#pragma once

#include <optional>

#include "compiler/graph/graph.hpp"

namespace cleave {

/// The range of values that is displayed from black to white.
struct Contrast {
    Range range{0, 1};
    std::optional<RangeKey> widening;  ///< set if the range widens as a simulation runs
};

/// Appends a stage that maps the contrast's range of the graph's result to 0..1. Data becomes colour: two
/// channels are drawn as vectors, and more as red, green and blue.
void add_stretch(Graph& graph, const Contrast& contrast, const Catalogue& catalogue);

/// Returns the graph with a stage appended that takes one channel of its result.
Graph with_channel_picked(Graph graph, int channel, const Catalogue& catalogue);

}  // namespace cleave
