#pragma once

#include "cli/options.hpp"
#include "engine/input.hpp"

// No option is accepted and then ignored.
namespace cleave {

/// Throws a UsageError for an option that would do nothing beside the others.
void refuse_idle_options(const Options& options);

/// Throws for an option about reading that means nothing to any of the inputs.
void refuse_idle_reading_options(const Options& options, std::span<const Input> inputs);

}  // namespace cleave
