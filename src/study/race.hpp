#pragma once

#include "core/measurements.hpp"
#include "engine/engine.hpp"

namespace cleave {

/// Times the variants in turn, and compares each one's picture with the first's. A frame ends in the last
/// stage's own format, so that a host baseline is not charged for being shown.
Standings race_variants(Engine& engine, Request request, const Names& variants);

/// A row for each variant.
std::string standings_csv(const Standings& standings);

}  // namespace cleave
