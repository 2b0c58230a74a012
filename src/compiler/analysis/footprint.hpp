#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "compiler/analysis/intervals.hpp"
#include "language/typed/module.hpp"

namespace cleave {

/// The offsets from its own pixel at which a stage may read one input. A range is empty if the stage never
/// reads the input, and infinite if nothing could be proved.
struct InputFootprint {
    Range across = Range::none(), down = Range::none();

    static InputFootprint anywhere() { return {{-HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, HUGE_VAL}}; }

    /// Returns how far to the left or the right a read can be.
    double reach() const { return std::max({0.0, -across.low, across.high}); }
    bool is_pointwise() const { return reach() == 0 && down.low >= 0 && down.high <= 0; }
    double area() const {
        return across.is_empty() ? 0 : (across.high - across.low + 1) * (down.high - down.low + 1);
    }
};

/// What is known of one of a stage's arguments.
struct KnownArgument {
    static constexpr int member_count = 2;
    std::vector<Interval>
        numbers;  ///< for each component or field, in order; any that are missing are unknown
    bool is_input = false;
};

/// Returns a footprint for each of the arguments that is an input. It runs the function on intervals instead
/// of numbers, so the answer holds for every pixel and for all the arguments within those intervals.
std::vector<InputFootprint> infer_footprints(const typed::Module& module, std::size_t function,
                                             const std::vector<KnownArgument>& arguments);

}  // namespace cleave
