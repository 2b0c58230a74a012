// These are OpenCL's exponentials, logarithms and powers, for sixteen lanes. They are within OpenCL's error bounds,
// and give its results for zeros, infinities and NaN. Each polynomial is a minimax fit over the range beside it.
#pragma once
#include "common.h"

// A constant in two parts is exact to twice as many digits as a float.
#define LN2_HIGH 0.6931472f
#define LN2_LOW -1.9046542e-09f

// Returns v * 2^n for a whole number n from -250 to 250. Two steps let the result be denormal or infinite.
INLINE float16 times_power_of_two(float16 v, float16 n) {
#ifdef LANES_AVX512
    return __builtin_ia32_scalefps512_mask(v, n, v, 0xffff, 4);
#else
    const int16 whole = as_int16(n + ROUNDER) - as_int(ROUNDER), first = whole >> 1;
    return v * as_float16((first + 127) << 23) * as_float16((whole - first + 127) << 23);
#endif
}

// Returns exp(r) - 1 for r within log(2) / 2 of 0.
INLINE float16 small_expm1(float16 r) {
    return r + r * r * (0.49999997f + r * (0.16666542f + r * (0.041667204f + r * (0.008366647f + r * 0.0013882497f))));
}

// Returns exp(r) * 2^n. Lanes that would underflow to 0 skip that, since it is slow on some processors.
INLINE float16 scaled_exp(float16 r, float16 n) {
    const Mask vanishes = n < -151.0f, overflows = n > 129.0f;
    const float16 result = times_power_of_two(1.0f + small_expm1(r), vanishes | overflows ? 0.0f : n);
    return vanishes ? 0.0f : overflows ? INFINITY : result;
}

INLINE float16 reduced_by_ln2(float16 v, float16 n) { return lanes_fma(n, -LN2_LOW, lanes_fma(n, -LN2_HIGH, v)); }

INLINE float16 lanes_exp10(float16 v) {
    const float16 n = lanes_rint(v * 3.321928f);
    return scaled_exp(lanes_fma(n, -(-1.4320989e-08f), lanes_fma(n, -0.30103f, v)) * M_LN10_F, n);
}

INLINE float16 lanes_expm1(float16 v) {
    const float16 limited = v < -20.0f ? -20.0f : v > 89.0f ? 89.0f : v, n = lanes_rint(limited * M_LOG2E_F);
    const float16 half_scale = times_power_of_two(0.5f, n);
    const float16 result = 2.0f * lanes_fma(half_scale, small_expm1(reduced_by_ln2(limited, n)), half_scale - 0.5f);
    return lanes_fabs(v) < 0x1p-30f ? v : result;
}

// Splits a positive number into m * 2^n, where m is within a factor of sqrt(2) of 1. It returns m.
INLINE float16 split_exponent(float16 v, float16* n) {
    const Mask is_denormal = v < FLT_MIN;
    const int16 bits = as_int16(is_denormal ? v * 0x1p23f : v), exponent = (bits - as_int(M_SQRT1_2_F)) >> 23;
    *n = CONVERTED(is_denormal ? exponent - 23 : exponent, float16);
    return as_float16(bits - (exponent << 23));
}

// Returns log(1 + f) - f for f from sqrt(1/2) - 1 to sqrt(2) - 1.
INLINE float16 log_tail(float16 f) {
    return f * f * (-0.5f + f * (0.3333333f + f * (-0.2500082f + f * (0.20001227f + f * (-0.16623357f + f * (0.14201759f + f * (-0.13160183f + f * (0.12761575f + f * -0.07634493f))))))));
}

// Returns log(v) times a constant, given that constant and its product with log(2), each in two parts.
INLINE float16 scaled_log(float16 v, float high, float low, float two_high, float two_low) {
    float16 n;
    const float16 f = split_exponent(v, &n) - 1.0f;
    const float16 small = lanes_fma(f, high, log_tail(f) * high + (f * low + n * two_low));
    const float16 result = lanes_fma(n, two_high, small);
    return (v > 0.0f) & (v < INFINITY) ? result : v == 0.0f ? -INFINITY : v < 0.0f ? NAN : v;
}

INLINE float16 lanes_log(float16 v) { return scaled_log(v, 1.0f, 0.0f, LN2_HIGH, LN2_LOW); }
INLINE float16 lanes_log2(float16 v) { return scaled_log(v, M_LOG2E_F, 1.925963e-8f, 1.0f, 0.0f); }
INLINE float16 lanes_log10(float16 v) { return scaled_log(v, 0.4342945f, -1.010305e-8f, 0.30103f, -1.4320989e-08f); }

// The second term restores what was lost in rounding 1 + v.
INLINE float16 lanes_log1p(float16 v) {
    const float16 u = 1.0f + v, plain = lanes_log(u);
    return u == 1.0f ? v : (u > 0.0f) & (u < 0x1p24f) ? plain + (v - (u - 1.0f)) / u : plain;
}

// Returns pow(x, y) for a finite x above 0 and a finite y. The exponent multiplies the logarithm's error, so the
// logarithm is computed in two parts. With s = (m - 1) / (m + 1), it is a series in the odd powers of s.
INLINE float16 positive_power(float16 x, float16 y) {
    float16 n;
    const float16 m = split_exponent(x, &n), sum = m + 1.0f, per_sum = 1.0f / sum, s = (m - 1.0f) * per_sum, u = s * s;
    const float16 s_low = (lanes_fma(-s, sum, m - 1.0f) - s * (m - (sum - 1.0f))) * per_sum;
    const float16 high = lanes_fma(s, 2.88539f, n);
    const float16 series = u * (0.96179825f + u * (0.576754f + u * 0.43095976f));
    const float16 low = lanes_fma(s, 2.88539f, n - high) + (s * (series + 3.851926e-08f) + s_low * 2.88539f);
    const float16 whole = lanes_rint(y * (high + low));
    return scaled_exp((lanes_fma(y, high, -whole) + y * low) * M_LN2_F, whole);
}

INLINE float16 power_of_any(float16 x, float16 y) {
    const float16 size = lanes_fabs(x), of_size = positive_power(size, y);
    const Mask is_whole = lanes_trunc(y) == y, is_odd = is_whole & (lanes_trunc(0.5f * y) != 0.5f * y);
    const Mask is_extreme = (size == 0.0f) | (size == INFINITY) | lanes_isinf(y);
    float16 result = is_extreme ? (size < 1.0f) ^ (y < 0.0f) ? 0.0f : INFINITY : of_size;
    result = is_odd ? times_sign_of(result, x) : result;
    result = ((x < 0.0f) & (x > -INFINITY) & ~is_whole) | (x != x) | (y != y) ? NAN : result;
    return (x == 1.0f) | (y == 0.0f) | ((size == 1.0f) & lanes_isinf(y)) ? 1.0f : result;
}

#ifdef LANES_AVX512
#include "exp_and_pow_by_table.h"
#else
#include "exp_and_pow_by_series.h"
#endif

INLINE float16 lanes_powr(float16 x, float16 y) {
    const Mask has_no_limit = (((x == 0.0f) | (x == INFINITY)) & (y == 0.0f)) | ((x == 1.0f) & lanes_isinf(y));
    return has_no_limit | ~(x >= 0.0f) | (y != y) ? NAN : lanes_pow(lanes_fabs(x), y);
}

INLINE float16 lanes_pown(float16 x, int16 n) {
    const float16 of_size = lanes_pow(lanes_fabs(x), CONVERTED(n, float16));
    return (n & 1) != 0 ? times_sign_of(of_size, x) : of_size;
}

// One step of Newton's method makes the estimate accurate.
INLINE float16 lanes_cbrt(float16 v) {
    const float16 size = lanes_fabs(v), root = lanes_exp2(lanes_log2(size) * (1.0f / 3));
    return (size > 0.0f) & (size < INFINITY) ? times_sign_of(root + (size / (root * root) - root) * (1.0f / 3), v) : v;
}

// Returns exp(v) / 2, which can be finite where exp(v) is not.
INLINE float16 exp_over_two(float16 v) {
    const float16 n = lanes_rint(v * M_LOG2E_F);
    return scaled_exp(reduced_by_ln2(v, n), n - 1.0f);
}

INLINE float16 lanes_cosh(float16 v) {
    const float16 larger = exp_over_two(lanes_fabs(v));
    return larger + 0.25f / larger;
}

INLINE float16 lanes_sinh(float16 v) {
    const float16 size = lanes_fabs(v), e = lanes_expm1(size);
    return times_sign_of(size > 16.0f ? exp_over_two(size) : 0.5f * (e + e / (e + 1.0f)), v);
}

INLINE float16 lanes_tanh(float16 v) {
    const float16 size = lanes_fabs(v), e = lanes_expm1(2.0f * (size > 10.0f ? 10.0f : size));
    return times_sign_of(e / (e + 2.0f), v);
}

// For a large number, the square root that these two add to it is the number itself.
INLINE float16 lanes_asinh(float16 v) {
    const float16 size = lanes_fabs(v), square = size * size;
    const Mask is_large = size > 0x1p24f;
    const float16 logarithm = lanes_log1p(is_large ? size : size + square / (1.0f + lanes_sqrt(1.0f + square)));
    return times_sign_of(is_large ? logarithm + M_LN2_F : logarithm, v);
}

INLINE float16 lanes_acosh(float16 v) {
    const float16 t = v - 1.0f;
    const Mask is_large = v > 0x1p24f;
    const float16 logarithm = lanes_log1p(is_large ? v : t + lanes_sqrt(t * (t + 2.0f)));
    return v < 1.0f ? NAN : is_large ? logarithm + M_LN2_F : logarithm;
}

INLINE float16 lanes_atanh(float16 v) {
    const float16 size = lanes_fabs(v);
    return size > 1.0f ? NAN : times_sign_of(0.5f * lanes_log1p(2.0f * size / (1.0f - size)), v);
}
