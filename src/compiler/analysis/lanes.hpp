#pragma once

#include "language/pass.hpp"

namespace cleave {

/// Returns whether a pixel function keeps its meaning when a `Pixel` is a vector of several neighbours in a
/// row. That holds if the function uses x only to say where to read, and never branches on a pixel, indexes
/// an array with one or takes one apart. The answer is false whenever the analysis is unsure.
bool is_lane_safe(const Pass& pass, Format pixel);

}  // namespace cleave
