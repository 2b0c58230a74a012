#pragma once

#include <algorithm>
#include <cmath>

// Kernels work in float32, but files can hold wider numbers. Readers then apply an offset and a scale so that
// the variation survives, and writers undo them. These types record what was done.
namespace cleave {

/// Statistics about the finite numbers in a file. Integers of up to 16 bits are not counted, because float32
/// holds them all exactly.
struct NumberStatistics {
    double low = HUGE_VAL, high = -HUGE_VAL;
    double least = HUGE_VAL;     ///< The smallest magnitude other than zero.
    bool is_wide = false;        ///< The file's type has more precision than float32.
    bool has_rounded = false;    ///< Converting to float32 changes some values.
    bool has_fractions = false;  ///< Some values have fractions, or are floats too large to have any.
    /// Most values vary, but by too little relative to their magnitude for float32 to show.
    bool has_narrow_bulk = false;
};

inline NumberStatistics together(const NumberStatistics& a, const NumberStatistics& b) {
    return {.low = std::min(a.low, b.low),
            .high = std::max(a.high, b.high),
            .least = std::min(a.least, b.least),
            .is_wide = a.is_wide || b.is_wide,
            .has_rounded = a.has_rounded || b.has_rounded,
            .has_fractions = a.has_fractions || b.has_fractions,
            .has_narrow_bulk = a.has_narrow_bulk || b.has_narrow_bulk};
}

/// Relates the floats that kernels receive to the numbers in a file: stored = offset + scale * float. Alpha
/// never gets the offset or the scale, and every channel of data does.
struct StoredNumbers {
    double offset = 0;  ///< Subtracted when float32 would round away the variation.
    double scale = 1;   ///< A power of two, used when sums of the values would overflow or underflow.
    bool has_rounded_integers = false;  ///< Some adjacent integers become the same float.
    bool has_underflowed = false;       ///< The scale that the largest values need makes the smallest zero.
    bool outliers_hide_variation = false;  ///< A few outliers prevent the offset that the other values need.
    NumberStatistics seen;  ///< Covers every frame if the values are wide or shifted, and otherwise a few.
    /// If this is not 0, a reader gives only each number's remainder after division by it. That recovers the
    /// low bits of integers, which floats round away.
    double modulus = 0;

    bool is_shifted() const { return offset != 0 || scale != 1; }
    double stored(double value) const { return offset + scale * value; }
};

}  // namespace cleave
