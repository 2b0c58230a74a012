#pragma once

#include <functional>
#include <string_view>
#include <vector>

// Contenders take turns and are compared round by round, so that a temporary slowdown of the machine cancels
// out.
namespace cleave::bench {

/// Rounds holds one number for each round.
using Rounds = std::vector<double>;

double median(const Rounds& values);

/// Runs one contender's turn. Returns the median time of `frames` frames, in ms.
double take_turn(const std::function<void()>& frame, int frames);

Rounds ratios(const Rounds& ours, const Rounds& theirs, double scale = 1);

void print_ratio_heading();

/// Prints one row of the table of ratios. The median meets the target if it is no greater, or no less when
/// `at_least` is true.
void print_ratio(std::string_view measure, Rounds ratios, double target, bool at_least = false);

}  // namespace cleave::bench
