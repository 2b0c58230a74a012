// These are OpenCL's trigonometric functions, for sixteen lanes. They are within OpenCL's error bounds, and give its
// results for zeros, infinities and NaN. Each polynomial is a minimax fit over the range beside it.
#pragma once
#include "common.h"

// These three parts add up to pi / 2, to three times as many digits as a float has.
#define QUARTER_HIGH 1.5707964f
#define QUARTER_MIDDLE -4.371139e-08f
#define QUARTER_LOW -1.7151245e-15f

// Returns the sine of r + quarters * pi / 2, for r a little beyond pi / 4 either way.
INLINE float16 sine_after(float16 r, int16 quarters) {
    const float16 u = r * r;
    const float16 sine = r + r * u * (-0.16666646f + u * (0.008331646f + u * -0.0001944991f));
    const float16 cosine = 1.0f + u * (-0.5f + u * (0.04166663f + u * (-0.0013886666f + u * 0.000024362844f)));
    return times_sign_of((quarters & 1) != 0 ? cosine : sine, as_float16(quarters << 30));
}

// Subtracts the nearest multiple of pi / 2.
INLINE float16 reduced_angle(float16 angle, int16* quarters) {
    const float16 rounded = angle * M_2_PI_F + ROUNDER, n = rounded - ROUNDER;
    *quarters = as_int16(rounded);
    return lanes_fma(n, -(QUARTER_LOW), lanes_fma(n, -(QUARTER_MIDDLE), lanes_fma(n, -QUARTER_HIGH, angle)));
}

// A larger angle needs more digits of pi, and is left to the driver.
INLINE Mask is_huge_angle(float16 angle) { return lanes_fabs(angle) > 0x1p20f; }
NOT_INLINED float16 sin_by_driver(float16 angle) { return sin(angle); }
NOT_INLINED float16 cos_by_driver(float16 angle) { return cos(angle); }
NOT_INLINED float16 tan_by_driver(float16 angle) { return tan(angle); }

INLINE float16 lanes_sin(float16 angle) {
    int16 quarters;
    const float16 r = reduced_angle(angle, &quarters), result = angle == 0.0f ? angle : sine_after(r, quarters);
    return any_lane(is_huge_angle(angle)) ? is_huge_angle(angle) ? sin_by_driver(angle) : result : result;
}

INLINE float16 lanes_cos(float16 angle) {
    int16 quarters;
    const float16 r = reduced_angle(angle, &quarters), result = sine_after(r, quarters + 1);
    return any_lane(is_huge_angle(angle)) ? is_huge_angle(angle) ? cos_by_driver(angle) : result : result;
}

INLINE float16 lanes_tan(float16 angle) {
    int16 quarters;
    const float16 r = reduced_angle(angle, &quarters);
    const float16 result = angle == 0.0f ? angle : sine_after(r, quarters) / sine_after(r, quarters + 1);
    return any_lane(is_huge_angle(angle)) ? is_huge_angle(angle) ? tan_by_driver(angle) : result : result;
}

INLINE float16 lanes_sincos(float16 angle, float16* cosine) {
    *cosine = lanes_cos(angle);
    return lanes_sin(angle);
}

// Returns sin(pi * v + quarters * pi / 2). Here the reduction is exact at any size.
INLINE float16 sine_of_half_turns(float16 v, int quarters) {
    const float16 small = v - 2.0f * lanes_rint(0.5f * v), n = lanes_rint(2.0f * small);
    return sine_after((small - 0.5f * n) * M_PI_F, as_int16(n + ROUNDER) + quarters);
}

INLINE float16 lanes_sinpi(float16 v) {
    const float16 result = sine_of_half_turns(v, 0);
    return result == 0.0f ? times_sign_of(0.0f, v) : result;
}

INLINE float16 lanes_cospi(float16 v) {
    const float16 result = sine_of_half_turns(v, 1);
    return result == 0.0f ? 0.0f : result;
}

// Returns atan(t) for t from 0 to 1.
INLINE float16 small_atan(float16 t) {
    const float16 u = t * t;
    return t + t * u * (-0.33333167f + u * (0.19994137f + u * (-0.14214209f + u * (0.106789395f + u * (-0.07580576f + u * (0.043553516f + u * (-0.016581168f + u * 0.0029745866f)))))));
}

INLINE float16 lanes_atan2(float16 y, float16 x) {
    const float16 across = lanes_fabs(x), up = lanes_fabs(y);
    const Mask is_steep = up > across;
    // The quotient would be NaN for two zeros or two infinities.
    const float16 slope = up == across ? up == 0.0f ? 0.0f : 1.0f : (is_steep ? across : up) / (is_steep ? up : across);
    const float16 shallow = small_atan(slope), in_quadrant = is_steep ? M_PI_2_F - shallow : shallow;
    return times_sign_of(as_int16(x) < 0 ? M_PI_F - in_quadrant : in_quadrant, y);
}

INLINE float16 lanes_atan(float16 v) { return lanes_atan2(v, 1.0f); }

// Returns asin(|v|) up to 1/2, where the polynomial holds, and half of acos(|v|) beyond that.
INLINE float16 reduced_asin(float16 v, Mask is_large) {
    const float16 size = lanes_fabs(v), u = is_large ? 0.5f - 0.5f * size : v * v, t = is_large ? lanes_sqrt(u) : size;
    return t + t * u * (0.16666754f + u * (0.074952416f + u * (0.0454771f + u * (0.024147602f + u * 0.042218566f))));
}

INLINE float16 lanes_asin(float16 v) {
    const Mask is_large = lanes_fabs(v) > 0.5f;
    const float16 angle = reduced_asin(v, is_large);
    return times_sign_of(is_large ? M_PI_2_F - 2.0f * angle : angle, v);
}

INLINE float16 lanes_acos(float16 v) {
    const Mask is_large = lanes_fabs(v) > 0.5f;
    const float16 angle = reduced_asin(v, is_large);
    return is_large ? v < 0.0f ? M_PI_F - 2.0f * angle : 2.0f * angle : M_PI_2_F - times_sign_of(angle, v);
}

INLINE float16 lanes_asinpi(float16 v) { return lanes_asin(v) / M_PI_F; }
INLINE float16 lanes_acospi(float16 v) { return lanes_acos(v) / M_PI_F; }
INLINE float16 lanes_atanpi(float16 v) { return lanes_atan(v) / M_PI_F; }
INLINE float16 lanes_atan2pi(float16 y, float16 x) { return lanes_atan2(y, x) / M_PI_F; }
