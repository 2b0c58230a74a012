#pragma once

#include <string>

#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// Times the variants in turn, and compares each one's picture with the first one's. Frames stay in the last
/// stage's own format, so that a C++ baseline does not pay for being converted for the screen.
RaceResults race_variants(Engine& engine, Request request, const Strings& variants);

/// Returns the results as CSV, with a row for each variant.
std::string race_csv(const RaceResults& results);

}  // namespace cleave
