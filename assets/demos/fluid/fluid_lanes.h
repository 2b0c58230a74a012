// These helpers work on sixteen floats at a time. They are for the CPU versions of the fluid's kernels.
#pragma once
#include "fluid.h"

typedef float16 Lanes __attribute__((aligned(4)));
#define LANES_AT(place) (*(global Lanes*)(place))  // The address need not be aligned.
#define EACH_LANE ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

// PoCL's convert_ and shuffle functions split vectors up, which is slow, so we use builtins where we can.
#ifdef __clang__
#define CONVERTED(vector, type) __builtin_convertvector(vector, type)
#else
#define CONVERTED(vector, type) convert_##type(vector)
#endif

// Picks any sixteen of the 32 floats in `first` and `second`, by the indices in `lanes`.
HELPER float16 picked(float16 first, float16 second, int16 lanes) {
#ifdef __AVX512F__
    return __builtin_ia32_vpermi2varps512(first, lanes, second);
#else
    return shuffle2(first, second, as_uint16(lanes));
#endif
}

HELPER int greatest(int16 v) {
    const int8 eight = v.lo > v.hi ? v.lo : v.hi;
    const int4 four = eight.lo > eight.hi ? eight.lo : eight.hi;
    return max(max(four.x, four.y), max(four.z, four.w));
}
