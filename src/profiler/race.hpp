#pragma once

#include "engine/engine.hpp"
#include "profiler/measurements.hpp"

namespace cleave {

/// Times the variants in turn, and compares each one's picture with the first's. A frame ends in the last
/// stage's own format, so that a host baseline is not charged for being shown.
RaceResults race_variants(Engine& engine, Request request, const Strings& variants);

/// A row for each variant.
std::string race_csv(const RaceResults& race_results);

}  // namespace cleave
