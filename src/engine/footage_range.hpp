#pragma once

#include "compute/range.hpp"
#include "compute/run.hpp"
#include "engine/input.hpp"

namespace cleave {

/// The extremes of a run's result over frames from all through its footage, so that every frame, and every
/// part of a film that is rendered apart, holds one range. Nothing if it reads only stills and cameras.
/// The run's inputs are left as they are.
std::optional<Extremes> extremes_over_footage(Executor& executor, const Catalogue& catalogue, const Run& run,
                                              std::span<const Input> inputs);

}  // namespace cleave
