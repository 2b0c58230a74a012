#pragma once

#include "compiler/graph/graph.hpp"

namespace cleave {

/// While shrinking, one work-item adds up at most this many samples, unless some are missing or transparent.
inline constexpr int max_shrink_terms = 32;

/// Returns a phase's graph with the passes of kernels/engine/shrink.cl inserted before each resize that
/// shrinks a side. The resize itself stays and runs at 1:1, so it keeps its name, its place in every variant
/// and its hand-tuned kernels.
Graph with_shrink_passes(const Graph& phase, const Catalogue& catalogue);

}  // namespace cleave
