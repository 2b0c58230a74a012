#pragma once

#include <vector>

#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// Returns what limits the speed of each launch of the request, when it runs as in `cleave bench`.
std::vector<LaunchAnalysis> analyse_launches(Engine& engine, Request request);

/// Sets the analysis's `bound` and `reason` from its measurements.
void classify_bottleneck(LaunchAnalysis& analysis);

}  // namespace cleave
