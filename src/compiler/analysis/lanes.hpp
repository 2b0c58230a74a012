#pragma once

#include "plan/plan.hpp"

namespace cleave {

/// Whether a pixel function means the same when its `Pixel` holds several neighbours in a row: it uses x only
/// to say where to read, and no pixel steers a branch, indexes an array or is taken apart. In doubt, no.
bool treats_pixels_alike(const Pass& pass, Format pixel);

/// Whether the launch that computes `nodes` (none, to only present the result) works on sixteen floats at a
/// time. CPU drivers cannot do that for themselves where a stage has loops or colour.
bool runs_in_lanes(const Graph& graph, const std::vector<std::size_t>& nodes, Shape shape);

}  // namespace cleave
