#pragma once

#include <span>

#include "chain/chain.hpp"

// How a chain's values bear on each other, and on its shape.
namespace cleave {

/// As Node::variables.
Variables variables_of(std::span<const Parameter> parameters, std::span<const Value> values,
                       bool at_lesser_ends);

/// With each link replaced by the value that it names.
Chain with_links_followed(Chain chain);

/// Those that some size mentions, and those linked to or from them.
std::vector<ParameterAddress> parameters_that_size(const Chain& chain);

/// Whether it is in a size, a launch's shape or a count of repeats, which cannot change from frame to frame.
bool shapes_the_work(const StageUse& use, const std::string& parameter);

/// Throws if such a parameter swings.
void require_steady_shapes(const Chain& chain);

}  // namespace cleave
