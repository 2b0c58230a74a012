// These are OpenCL's simple functions, for sixteen lanes. PoCL's own split a vector into its parts, which is slower.
#pragma once
#include "lanes.h"

#define SIGN_BIT 0x80000000u
#define FLOAT_BITS(v) as_uint16(v)

#ifdef LANES_AVX512
#define ROUNDED(v, mode, portable) __builtin_ia32_rndscaleps_mask(v, mode | 8, v, 0xffff, 4)
INLINE float16 lanes_sqrt(float16 v) { return __builtin_ia32_sqrtps512(v, 4); }
INLINE float16 lanes_fma(float16 a, float16 b, float16 c) { return __builtin_ia32_vfmaddps512_mask(a, b, c, 0xffff, 4); }
#elif defined(LANES_AVX2)
#define ROUNDED(v, mode, portable) (float16)(__builtin_ia32_roundps256(v.lo, mode | 8), __builtin_ia32_roundps256(v.hi, mode | 8))
INLINE float16 lanes_sqrt(float16 v) { return (float16)(__builtin_ia32_sqrtps256(v.lo), __builtin_ia32_sqrtps256(v.hi)); }
INLINE float16 lanes_fma(float16 a, float16 b, float16 c) {
    return (float16)(__builtin_ia32_vfmaddps256(a.lo, b.lo, c.lo), __builtin_ia32_vfmaddps256(a.hi, b.hi, c.hi));
}
#else
#define ROUNDED(v, mode, portable) portable(v)
INLINE float16 lanes_sqrt(float16 v) { return sqrt(v); }
INLINE float16 lanes_fma(float16 a, float16 b, float16 c) { return fma(a, b, c); }
#endif

INLINE float16 lanes_rint(float16 v) { return ROUNDED(v, 0, rint); }
INLINE float16 lanes_floor(float16 v) { return ROUNDED(v, 1, floor); }
INLINE float16 lanes_ceil(float16 v) { return ROUNDED(v, 2, ceil); }
INLINE float16 lanes_trunc(float16 v) { return ROUNDED(v, 3, trunc); }

INLINE float16 lanes_fabs(float16 v) { return as_float16(FLOAT_BITS(v) & ~SIGN_BIT); }
// Returns `v`, negated in the lanes where `sign` is negative.
INLINE float16 times_sign_of(float16 v, float16 sign) { return as_float16(FLOAT_BITS(v) ^ (FLOAT_BITS(sign) & SIGN_BIT)); }
INLINE float16 lanes_copysign(float16 v, float16 sign) { return times_sign_of(lanes_fabs(v), sign); }
// Adding the float just below a half keeps 0.49999997 from rounding up.
INLINE float16 lanes_round(float16 v) { return lanes_trunc(v + times_sign_of(0.49999997f, v)); }

INLINE int16 lanes_isnan(float16 v) { return v != v; }
INLINE int16 lanes_isinf(float16 v) { return lanes_fabs(v) == INFINITY; }
INLINE int16 lanes_isfinite(float16 v) { return lanes_fabs(v) < INFINITY; }

INLINE float16 lanes_fmin(float16 a, float16 b) { return b != b ? a : a < b ? a : b; }
INLINE float16 lanes_fmax(float16 a, float16 b) { return b != b ? a : a > b ? a : b; }
OVERLOADED float16 lanes_min(float16 a, float16 b) { return b < a ? b : a; }
OVERLOADED float16 lanes_max(float16 a, float16 b) { return a < b ? b : a; }
OVERLOADED float16 lanes_clamp(float16 v, float16 low, float16 high) { return lanes_fmin(lanes_fmax(v, low), high); }

#define INTEGER_FUNCTIONS(type)                                                                        \
    OVERLOADED type lanes_min(type a, type b) { return b < a ? b : a; }                                \
    OVERLOADED type lanes_max(type a, type b) { return a < b ? b : a; }                                \
    OVERLOADED type lanes_clamp(type v, type low, type high) { return lanes_min(lanes_max(v, low), high); } \
    OVERLOADED uint16 lanes_abs(type v) { return v < 0 ? -as_uint16(v) : as_uint16(v); }               \
    OVERLOADED type lanes_mul24(type a, type b) { return a * b; }                                      \
    OVERLOADED type lanes_mad24(type a, type b, type c) { return a * b + c; }
INTEGER_FUNCTIONS(int16)
INTEGER_FUNCTIONS(uint16)

INLINE float16 lanes_mad(float16 a, float16 b, float16 c) { return a * b + c; }
INLINE float16 lanes_recip(float16 v) { return 1.0f / v; }
INLINE float16 lanes_divide(float16 a, float16 b) { return a / b; }
INLINE float16 lanes_rsqrt(float16 v) { return 1.0f / lanes_sqrt(v); }
INLINE float16 lanes_mix(float16 a, float16 b, float16 t) { return a + (b - a) * t; }
INLINE float16 lanes_step(float16 edge, float16 v) { return v < edge ? 0.0f : 1.0f; }
INLINE float16 lanes_sign(float16 v) { return v > 0.0f ? 1.0f : v < 0.0f ? -1.0f : v == v ? v : 0.0f; }
INLINE float16 lanes_fdim(float16 a, float16 b) { return a <= b ? 0.0f : a - b; }
INLINE float16 lanes_degrees(float16 v) { return v * 57.29578f; }
INLINE float16 lanes_radians(float16 v) { return v * 0.017453292f; }

INLINE float16 lanes_smoothstep(float16 low, float16 high, float16 v) {
    const float16 t = lanes_clamp((v - low) / (high - low), (float16)(0.0f), (float16)(1.0f));
    return t * t * (3.0f - 2.0f * t);
}

INLINE float16 lanes_fract(float16 v, float16* whole) {
    *whole = lanes_floor(v);
    const float16 part = lanes_isinf(v) | (v == 0.0f) ? times_sign_of(0.0f, v) : v - *whole;
    return part > 0x1.fffffep-1f ? 0x1.fffffep-1f : part;
}

NOT_INLINED float16 fmod_by_driver(float16 a, float16 b) { return fmod(a, b); }

// The remainder is exact if the quotient is right. A rounded quotient can only be one too large.
INLINE float16 lanes_fmod(float16 a, float16 b) {
    const float16 size = lanes_fabs(a), step = lanes_fabs(b), quotient = lanes_trunc(size / step);
    const float16 rest = lanes_fma(-quotient, step, size);
    const float16 result = lanes_copysign(rest < 0.0f ? lanes_fma(1.0f - quotient, step, size) : rest, a);
    const Mask is_usual = (quotient < 0x1p23f) & (step < INFINITY);
    return any_lane(~is_usual) ? is_usual ? result : fmod_by_driver(a, b) : result;
}
