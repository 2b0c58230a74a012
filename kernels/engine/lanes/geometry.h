// These are OpenCL's lengths, for sixteen lanes. A vector with fewer than four components has zeros for the rest.
#pragma once
#include "common.h"

INLINE float16 sum_of_squares(float16 x, float16 y, float16 z, float16 w) { return x * x + y * y + z * z + w * w; }

// Returns a power of two that keeps the squares from overflowing or from losing their digits.
INLINE float16 safe_scale(float16 squares) { return squares < 0x1p-100f ? 0x1p100f : squares > 0x1p126f ? 0x1p-70f : 1.0f; }

INLINE float16 lanes_length(float16 x, float16 y, float16 z, float16 w) {
    const float16 squares = sum_of_squares(x, y, z, w), scale = safe_scale(squares);
    if (!any_lane(scale != 1.0f)) return lanes_sqrt(squares);
    return lanes_sqrt(sum_of_squares(x * scale, y * scale, z * scale, w * scale)) / scale;
}

INLINE float16 lanes_hypot(float16 x, float16 y) {
    return lanes_isinf(x) | lanes_isinf(y) ? INFINITY : lanes_length(x, y, 0.0f, 0.0f);
}

// In a vector that has infinite components, those count as 1 and the others as 0.
INLINE float16 scaled_component(float16 v, float16 scale, Mask has_infinity) {
    return has_infinity ? lanes_isinf(v) ? times_sign_of(1.0f, v) : 0.0f * v : v * scale;
}

INLINE float4x16 lanes_normalize(float16 x, float16 y, float16 z, float16 w) {
    float16 squares = sum_of_squares(x, y, z, w);
    const float16 scale = safe_scale(squares);
    if (any_lane(scale != 1.0f)) {
        const Mask has_infinity = lanes_isinf(x) | lanes_isinf(y) | lanes_isinf(z) | lanes_isinf(w);
        x = scaled_component(x, scale, has_infinity);
        y = scaled_component(y, scale, has_infinity);
        z = scaled_component(z, scale, has_infinity);
        w = scaled_component(w, scale, has_infinity);
        squares = sum_of_squares(x, y, z, w);
        squares = squares == 0.0f ? 1.0f : squares;
    }
    const float16 per_length = lanes_rsqrt(squares);
    return (float4x16){x * per_length, y * per_length, z * per_length, w * per_length};
}
