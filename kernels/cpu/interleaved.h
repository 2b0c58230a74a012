// These helpers treat sixteen floats of a buffer as one vector, just as they lie there. That is sixteen neighbouring
// pixels of one channel, or four colour pixels if LANES_OF_COLOUR is defined.
#pragma once
#include "../engine/target.h"

#define Real float16
#define AS_BITS as_int16
#define AS_REAL as_float16
#include "../engine/maths.h"

// This type loads a vector from an unaligned address. PoCL sometimes turns vload16 into eight small loads.
typedef float16 LooseLanes __attribute__((aligned(4)));

#ifdef LANES_OF_COLOUR
#define LANE_PIXELS 4
typedef float4 LanePixel;

OVERLOADED float16 keep_alpha(float16 result, float16 original) {
    result.s37bf = original.s37bf;
    return result;
}
OVERLOADED float16 alpha_of(float16 p) { return p.s33337777bbbbffff; }
INLINE float16 premultiply_float16(float16 p) { return keep_alpha(p * alpha_of(p), p); }
INLINE float16 unpremultiply_float16(float16 p) { return alpha_of(p) < 1e-6f ? 0.0f : keep_alpha(p / alpha_of(p), p); }
INLINE float16 lanes_from_float4(global const float4* from) { return *(global const LooseLanes*)from; }
#else
#define LANE_PIXELS 16
typedef float LanePixel;

INLINE float16 premultiply_float16(float16 p) { return p; }
INLINE float16 unpremultiply_float16(float16 p) { return p; }
#endif
