#pragma once

#include <cmath>

namespace cleave {

/// What a reader met among a file's finite numbers. Integers of up to 16 bits are not counted, since float32
/// holds them all.
struct SeenNumbers {
    double low = HUGE_VAL, high = -HUGE_VAL;
    double least = HUGE_VAL;     ///< the smallest magnitude other than zero
    bool is_wide = false;        ///< their type has more digits than float32
    bool has_rounded = false;    ///< float32 changes some
    bool has_fractions = false;  ///< or floats so large that they are whole only for want of digits
    /// Most of them vary, but by too little beside their size for float32 to show.
    bool has_narrow_bulk = false;
};

/// How the floats that kernels get relate to the numbers in a file: stored = offset + scale * float.
/// Alpha is never shifted.
struct StoredNumbers {
    bool is_deep = false;  ///< from a picture file of floats or wide integers, which 8 bits would not keep
    double offset = 0;     ///< taken off where float32 would round away the variation
    double scale = 1;      ///< a power of two, divided out where sums of the values would overflow or vanish
    bool has_rounded_integers = false;  ///< some whole numbers cannot be told from their neighbours
    bool has_vanished = false;          ///< the scale that the largest values need makes the smallest zero
    bool has_flattened = false;         ///< a few far values prevent the offset that the rest need
    SeenNumbers seen;                   ///< in every frame if they are wide or shifted, and else in a few
    bool glows_where_clear =
        false;  ///< colour under an alpha of 0 is added light, as in OpenEXR, and not hidden

    bool is_shifted() const { return offset != 0 || scale != 1; }
    double stored(double value) const { return offset + scale * value; }
};

}  // namespace cleave
