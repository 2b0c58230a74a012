#pragma once

#include <vector>

#include "engine/engine.hpp"

namespace cleave {

/// Times each variant over `frames` frames, with RGBA8 output. The variants take turns in short rounds, so
/// that noise on the machine affects them equally. A frame's time runs from its first enqueue to its
/// completion.
std::vector<Timings> time_variants(Engine& engine, const Executor& executor, Request request,
                                   const Strings& variants, int frames);

}  // namespace cleave
