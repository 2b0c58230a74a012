#pragma once

#include "compiler/graph/graph.hpp"

namespace cleave {

/// The values that show as black and white.
struct Contrast {
    Range range{0, 1};
    std::optional<RangeKey> widening;  ///< the simulation's range that it follows
};

/// Ends the graph with a stage that maps that range of its result to 0..1.
void add_stretch(Graph& graph, const Contrast& stretch, const Catalogue& catalogue);

}  // namespace cleave
