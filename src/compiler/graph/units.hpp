#pragma once

#include <optional>

#include "chain/chain.hpp"
#include "core/range.hpp"

// Kernels compute in float32. A reader shifts numbers that would not survive that, such as 10⁹ + 0.1, and
// these follow the shift down a chain.
namespace cleave {

/// What a picture's floats stand for: offset + scale * float.
struct Units {
    double offset = 0, scale = 1;
    bool fits_float = true;            ///< undoing the shift would leave enough detail for a picture
    std::optional<std::size_t> input;  ///< whose values these still are, if only smoothed or moved

    bool is_shifted() const { return offset != 0 || scale != 1; }
    double true_value(double held) const { return offset + scale * held; }
    Range true_range(Range held) const { return {true_value(held.low), true_value(held.high)}; }
    double held_value(double number) const { return (number - offset) / scale; }
};

/// Whether the step gives the right result from a first input in those units.
bool can_take(const StageUse& use, const Units& first);

/// Of the stage's result.
Units units_after(const Stage& stage, const Units& first);

/// A level that the user has set, as the kernel must get it. Other values are unchanged.
Value held_level(Value value, const Units& units);

}  // namespace cleave
