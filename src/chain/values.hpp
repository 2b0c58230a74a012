#pragma once

#include <span>
#include <string>
#include <vector>

#include "chain/chain.hpp"

// How a chain's values affect each other, its sizes and its launches.
namespace cleave {

/// Returns the parameters' numbers by name, for use in expressions. A list of numbers gives NAME_width and
/// NAME_height. A value that moves gives the greatest number that it can reach, or the least if
/// `at_lesser_ends` is true.
Variables variables_of(std::span<const Parameter> parameters, std::span<const Value> values,
                       bool at_lesser_ends);

/// Returns the chain with each link replaced by the value that it names.
Chain with_links_followed(Chain chain);

/// Returns the parameters that any size expression mentions, and those that are linked to or from them.
std::vector<ParameterAddress> parameters_that_size(const Chain& chain);

/// Returns whether the parameter sets a size, a number of work-items or a repeat count. None of those can
/// change from frame to frame.
bool shapes_the_work(const StageUse& use, const std::string& parameter);

/// Throws if a parameter for which `shapes_the_work` holds is a swing or is wired.
void require_steady_shapes(const Chain& chain);

}  // namespace cleave
