// These are exp, exp2 and pow for processors without AVX-512. exponential.h includes this file.
#pragma once

// Returns exp(v) / 2^n. The low bits of `rounded` hold n.
INLINE float16 exp_near_one(float16 v, float16 rounded) {
    const float16 r = reduced_by_ln2(v, rounded - ROUNDER), square = r * r;
    const float16 tail = (0.49999997f + r * 0.16666542f) + square * ((0.041667204f + r * 0.008366647f) + square * 0.0013882497f);
    return 1.0f + (r + square * tail);
}

// A call keeps this rare code out of loops.
NOT_INLINED float16 exp_of_any(float16 v) {
    const Mask vanishes = v < -104.0f;
    v = as_float16(as_int16(v > 89.0f ? 89.0f : v) & ~vanishes);
    const float16 rounded = lanes_fma(v, M_LOG2E_F, ROUNDER);
    return as_float16(as_int16(times_power_of_two(exp_near_one(v, rounded), rounded - ROUNDER)) & ~vanishes);
}

// Unless a result is extreme, adding to its exponent scales it. That gives the same bits as exp_of_any.
INLINE float16 lanes_exp(float16 v) {
    if (__builtin_expect(any_lane(~(lanes_fabs(v) < 86.0f)), 0)) return exp_of_any(v);
    const float16 rounded = lanes_fma(v, M_LOG2E_F, ROUNDER);
    return as_float16(as_uint16(exp_near_one(v, rounded)) + (as_uint16(rounded) << 23));
}

INLINE float16 lanes_exp2(float16 v) {
    const float16 n = lanes_rint(v);
    return scaled_exp((v - n) * M_LN2_F, n);
}

// Most powers have a small exponent, and neither x nor the result is extreme. A logarithm in one part is then enough.
INLINE Mask is_usual_power(float16 x, float16 y, float16 exponent_of_result) {
    const Mask is_normal = (x >= FLT_MIN) & (x < INFINITY) & (lanes_fabs(exponent_of_result) < 126.0f);
    return (is_normal & (lanes_fabs(y) <= 6.0f)) | ((as_int16(x) == 0) & (y > 0.0f));
}

// The usual lanes keep their results, so that a pixel never depends on its neighbours.
NOT_INLINED float16 with_unusual_powers(float16 usual, float16 x, float16 y, float16 exponent_of_result) {
    return is_usual_power(x, y, exponent_of_result) ? usual : power_of_any(x, y);
}

INLINE float16 lanes_pow(float16 x, float16 y) {
    const int16 exponent = (as_int16(x) - as_int(M_SQRT1_2_F)) >> 23;
    const float16 n = CONVERTED(exponent, float16), f = as_float16(as_int16(x) - (exponent << 23)) - 1.0f, u = f * f;
    const float16 tail = (-0.72134715f + f * 0.48092252f) + u * ((-0.3607212f + f * 0.28765666f) + u * ((-0.23851945f + f * 0.21737939f) + u * (-0.21030334f + f * 0.12541242f)));
    const float16 logarithm = lanes_fma(f, 1.4426949f, u * tail);
    const float16 rounded = lanes_fma(y, n + logarithm, ROUNDER), whole = rounded - ROUNDER;
    const float16 r = lanes_fma(y, logarithm, lanes_fma(y, n, -whole)), square = r * r;
    const float16 near_one = (1.0f + r * 0.693147f) + square * ((0.2402224f + r * 0.055507362f) + square * (0.009671725f + r * 0.0013264454f));
    const float16 result = as_int16(x) == 0 ? 0.0f : as_float16(as_int16(near_one) + (as_int16(rounded) << 23));
    return __builtin_expect(any_lane(~is_usual_power(x, y, whole)), 0) ? with_unusual_powers(result, x, y, whole) : result;
}
