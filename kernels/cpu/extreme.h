// This header implements `dilate` if SIGN is 1, and `erode` if SIGN is -1. It converts floats to integers that sort
// in the same order, with NaN as the largest. Each tap is then a single integer max, and NaN still spreads.
#pragma once
#include "../engine/pixels.h"

INLINE int16 flip_negatives(int16 bits) {
    return bits ^ (bits >> 31 & INT_MAX);
}

INLINE float16 to_terms(float16 pixels) {
    return as_float16(pixels == pixels ? flip_negatives(as_int16(SIGN * pixels)) : INT_MAX);
}

INLINE float16 from_terms(float16 terms) {
    return SIGN * as_float16(flip_negatives(as_int16(terms)));
}

#define NOTHING as_float(INT_MIN)
#define fold(sum, terms, weight) as_float16(max(as_int16(sum), as_int16(terms)))
#include "separable.h"
