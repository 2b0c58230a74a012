#pragma once

#include "profiler/tuning/variant_judge.hpp"

namespace cleave {

/// Looks for the fastest cuts, shape and work-groups that give the default variant's picture, and leaves
/// alone what the chain's code declares or may depend on. It starts nothing new after `seconds`; without
/// that, it tries every set of cuts in every shape.
Tuning tune(Engine& engine, const Request& request, std::optional<double> seconds,
            const std::function<void(const TuningAttempt&)>& tell);

}  // namespace cleave
