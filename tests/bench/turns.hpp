#pragma once

#include <functional>
#include <string_view>
#include <vector>

// Contenders take turns, and are compared round by round, so that a slow spell of the machine cancels out.
namespace cleave::bench {

/// A number for each round.
using Rounds = std::vector<double>;

double median(const Rounds& values);

/// One contender's turn: the median of `frames` frames, in ms.
double take_turn(const std::function<void()>& frame, int frames);

Rounds ratios(const Rounds& ours, const Rounds& theirs, double scale = 1);

void print_ratio_heading();

/// A row of that table. The median meets the target by being no greater, or no less if `at_least`.
void print_ratio(std::string_view measure, Rounds ratios, double target, bool at_least = false);

}  // namespace cleave::bench
