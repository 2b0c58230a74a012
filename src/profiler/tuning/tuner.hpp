#pragma once

#include <functional>
#include <optional>

#include "profiler/tuning/variant_judge.hpp"

namespace cleave {

/// Searches for the fastest cuts, shape and work-group sizes that give the default variant's picture.
/// Anything that the chain's code declares or may depend on is left alone. No new attempt starts after
/// `seconds`. Without that limit, every set of cuts is tried in every shape. `on_attempt` is called after
/// each attempt.
Tuning tune(Engine& engine, const Request& request, std::optional<double> seconds,
            const std::function<void(const TuningAttempt&)>& on_attempt);

}  // namespace cleave
