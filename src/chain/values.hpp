#pragma once

#include <span>
#include <string>
#include <vector>

#include "chain/chain.hpp"

// How a chain's values affect each other, its sizes and its launches.
namespace cleave {

/// Returns the range that a swing or a live value can reach, if the parameter is a single number.
std::optional<Range> range_of_moving(const Parameter& parameter, const Value& value);

/// Returns the parameters' numbers by name, for use in expressions. A list of numbers gives NAME_width and
/// NAME_height. A value that moves gives the greatest number that it can reach, or the least if
/// `use_minimums` is true.
Variables variables_of(std::span<const Parameter> parameters, std::span<const Value> values,
                       bool use_minimums);

/// Returns the chain with each link replaced by the value that it names.
Chain with_links_followed(Chain chain);

/// Returns the parameters that any size expression mentions, and those that are linked to or from them.
std::vector<ParameterAddress> parameters_in_sizes(const Chain& chain);

/// Returns whether the parameter sets a size, a number of work-items or a repeat count. None of those can
/// change from frame to frame.
bool sets_size_or_launch(const StageUse& use, const std::string& parameter);

/// Throws if a parameter for which `sets_size_or_launch` holds is a swing or is wired.
void require_constant_sizes(const Chain& chain);

}  // namespace cleave
