#pragma once

#include "compiler/graph/graph.hpp"

namespace cleave {

/// The most samples that one work-item adds up while shrinking, unless it meets a gap or transparency.
inline constexpr int most_shrinking_terms = 32;

/// One phase's graph, with the passes of kernels/engine/shrink.cl before each resize that shrinks a side.
/// That resize then runs at 1:1, so it keeps its name, its place in every variant and its tuned kernels.
Graph with_shrinking_in_passes(const Graph& phase, const Catalogue& catalogue);

}  // namespace cleave
