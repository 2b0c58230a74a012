#pragma once

#include "engine/engine.hpp"

namespace cleave {

/// Times each variant over `frames` frames, ending in RGBA8. The variants take turns, in short rounds,
/// so that a noisy machine treats them alike. Frame time runs from the first enqueue to completion.
std::vector<Timings> time_variants(Engine& engine, const Executor& executor, Request request,
                                   const Strings& variants, int frames);

}  // namespace cleave
