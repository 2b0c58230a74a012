#pragma once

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

/// Relates the floats that kernels receive to the numbers in a file: stored = offset + scale * float. Alpha
/// never gets the offset or the scale.
struct StoredNumbers {
    double offset = 0;  ///< Subtracted when float32 would round away the variation.
    double scale = 1;   ///< A power of two, used when sums of the values would overflow or underflow.
    bool has_rounded_integers = false;  ///< Some adjacent integers become the same float.
    bool has_underflowed = false;       ///< The scale that the largest values need makes the smallest zero.
    bool outliers_hide_variation = false;  ///< A few outliers prevent the offset that the other values need.
    NumberStatistics seen;  ///< Covers every frame if the values are wide or shifted, and otherwise a few.

    bool is_shifted() const { return offset != 0 || scale != 1; }
    double stored(double value) const { return offset + scale * value; }
};

}  // namespace cleave
