// These are exp, exp2 and pow for AVX-512. A table of sixteen entries fits in one register, so a lookup costs one
// instruction, and leaves much less for a polynomial to do. exponential.h includes this file.
#pragma once

// Adding this rounds a number to sixteenths. The four lowest bits of the sum then hold the sixteenths.
#define SIXTEENTHS_ROUNDER 0x1.8p19f

// Only the four lowest bits of each index count.
INLINE float16 looked_up(float16 table, int16 index) { return __builtin_ia32_permvarsf512(table, index); }

// Returns (1 + rest) * 2^n, given n with SIXTEENTHS_ROUNDER added. Lanes that are not in `wanted` get 0.
INLINE float16 scaled_by_sixteenths(float16 rest, float16 rounded, ushort wanted) {
    const float16 powers_of_two = (float16)(1.0f, 1.0442737f, 1.0905077f, 1.1387886f, 1.1892071f, 1.2418578f, 1.2968396f, 1.3542556f,
                                            1.4142135f, 1.4768262f, 1.5422108f, 1.6104903f, 1.6817929f, 1.7562522f, 1.8340081f, 1.9152066f);
    const float16 power = looked_up(powers_of_two, as_int16(rounded));
    return __builtin_ia32_scalefps512_mask(lanes_fma(power, rest, power), rounded - SIXTEENTHS_ROUNDER, (float16)(0.0f), wanted, 4);
}

// Lanes that would underflow to 0 skip the scaling, since that is slow on some processors.
INLINE float16 lanes_exp(float16 v) {
    const float16 limited = v > 89.0f ? 89.0f : v, rounded = lanes_fma(limited, M_LOG2E_F, SIXTEENTHS_ROUNDER);
    const float16 r = reduced_by_ln2(limited, rounded - SIXTEENTHS_ROUNDER);
    return scaled_by_sixteenths(r + r * r * (0.5f + r * 0.16666667f), rounded, __builtin_ia32_cvtd2mask512(~(v < -104.0f)));
}

// Returns 2^r - 1 for r within 1 / 32 of 0.
INLINE float16 small_exp2m1(float16 r) { return r * (0.6931472f + r * (0.24023435f + r * 0.05550596f)); }

INLINE float16 lanes_exp2(float16 v) {
    const float16 limited = v > 129.0f ? 129.0f : v, rounded = limited + SIXTEENTHS_ROUNDER;
    const float16 r = limited - (rounded - SIXTEENTHS_ROUNDER);
    return scaled_by_sixteenths(small_exp2m1(r), rounded, __builtin_ia32_cvtd2mask512(~(v < -151.0f)));
}

// The instructions themselves handle a zero, a denormal number and an extreme result.
INLINE Mask is_usual_power(float16 x, float16 y) {
    return (as_uint16(x) < as_uint(INFINITY)) & (lanes_fabs(y) <= 6.0f) & (y != 0.0f);
}

// The usual lanes keep their results, so that a pixel never depends on its neighbours.
NOT_INLINED float16 with_unusual_powers(float16 usual, float16 x, float16 y) {
    return is_usual_power(x, y) ? usual : power_of_any(x, y);
}

// The first four bits of the mantissa choose a step of 1 + i / 16. Dividing by that leaves 1 + f, with f below 1 / 16.
INLINE float16 lanes_pow(float16 x, float16 y) {
    const float16 reciprocals = (float16)(1.0f, 0.9411765f, 0.8888889f, 0.84210527f, 0.8f, 0.7619048f, 0.72727275f, 0.6956522f,
                                          0.6666667f, 0.64f, 0.61538464f, 0.5925926f, 0.5714286f, 0.55172414f, 0.53333336f, 0.516129f);
    const float16 logarithms = (float16)(0.0f, 0.087462835f, 0.16992499f, 0.2479275f, 0.32192808f, 0.39231738f, 0.4594316f, 0.52356195f,
                                         0.5849625f, 0.6438562f, 0.7004397f, 0.75488746f, 0.80735487f, 0.857981f, 0.9068905f, 0.95419633f);
    const float16 n = __builtin_ia32_getexpps512_mask(x, x, 0xffff, 4), mantissa = __builtin_ia32_getmantps512_mask(x, 0, x, 0xffff, 4);
    const int16 step = as_int16(mantissa) >> 19;
    const float16 f = lanes_fma(mantissa, looked_up(reciprocals, step), -1.0f);
    const float16 logarithm = looked_up(logarithms, step) + f * (1.4426948f + f * (-0.7213055f + f * (0.47883585f + f * -0.3202252f)));
    const float16 rounded = lanes_fma(y, n + logarithm, SIXTEENTHS_ROUNDER);
    const float16 r = lanes_fma(y, logarithm, lanes_fma(y, n, SIXTEENTHS_ROUNDER - rounded));
    const float16 result = scaled_by_sixteenths(small_exp2m1(r), rounded, 0xffff);
    return __builtin_expect(any_lane(~is_usual_power(x, y)), 0) ? with_unusual_powers(result, x, y) : result;
}
