// These helpers let a pixel stage work on several pixels at once. On a CPU, a stage that treats all pixels alike is
// compiled with Pixel as a vector of sixteen floats, or lanes. The vector holds sixteen neighbouring pixels of one
// channel, or four colour pixels if LANES_OF_COLOUR is defined.
#pragma once
#include "target.h"

#define Real float16
#define AS_BITS as_int16
#define AS_REAL as_float16
#include "maths.h"

// This type loads a vector from an unaligned address. PoCL sometimes turns vload16 into eight small loads.
typedef float16 LooseLanes __attribute__((aligned(4)));
#define EACH_LANE ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

INLINE float16 float16_from_float16(float16 p) { return p; }

#ifdef LANES_OF_COLOUR
#define LANE_PIXELS 4
typedef float4 LanePixel;
typedef uint4 LaneColours;
#define LANE_PIXEL_FROM(type) float4_from_##type

OVERLOADED float16 keep_alpha(float16 result, float16 original) {
    result.s37bf = original.s37bf;
    return result;
}
OVERLOADED float16 alpha_of(float16 p) { return p.s33337777bbbbffff; }
OVERLOADED float16 next_channel(float16 p) { return p.s120356479a8bdecf; }
OVERLOADED float16 grey_of(float16 p) {
    return keep_alpha(0.299f * p.s000044448888cccc + 0.587f * p.s111155559999dddd + 0.114f * p.s22226666aaaaeeee, p);
}
OVERLOADED float16 channel_mean(float16 p) {
    return (p.s000044448888cccc + p.s111155559999dddd + p.s22226666aaaaeeee) * (1.0f / 3);
}
OVERLOADED float16 visible_or(float16 p, float16 otherwise) { return alpha_of(p) <= 0.0f ? otherwise : p; }
INLINE float16 premultiply_float16(float16 p) { return keep_alpha(p * alpha_of(p), p); }
INLINE float16 unpremultiply_float16(float16 p) { return alpha_of(p) < 1e-6f ? 0.0f : keep_alpha(p / alpha_of(p), p); }

INLINE float16 lanes_from_float4(global const float4* from) { return *(global const LooseLanes*)from; }
INLINE float16 lanes_from_float(global const float* from) {
    return keep_alpha(vload4(0, from).s0000111122223333, (float16)(1.0f));
}
INLINE float16 lanes_from_Rgba8(global const Rgba8* from) {
    const uint16 bytes = vload4(0, from).s0000111122223333 >> as_uint16(EACH_LANE % 4 * 8) & 255u;
    return CONVERTED(as_int16(bytes), float16) * (1.0f / 255);
}

INLINE uint4 colours_of_lanes(float16 p) {
    const uchar16 bytes = CONVERTED(CONVERTED(saturate(p) * 255.0f + 0.5f, int16), uchar16);
    return as_int4(CONVERTED(p != p, uchar16)) != 0 ? 0u : as_uint4(bytes);
}
#else
#define LANE_PIXELS 16
typedef float LanePixel;
typedef uint16 LaneColours;
#define LANE_PIXEL_FROM(type) float_from_##type

OVERLOADED float16 keep_alpha(float16 result, float16 original) { return result; }
OVERLOADED float16 alpha_of(float16 p) { return 1.0f; }
OVERLOADED float16 next_channel(float16 p) { return p; }
OVERLOADED float16 grey_of(float16 p) { return p; }
OVERLOADED float16 channel_mean(float16 p) { return p; }
OVERLOADED float16 visible_or(float16 p, float16 otherwise) { return p; }
INLINE float16 premultiply_float16(float16 p) { return p; }
INLINE float16 unpremultiply_float16(float16 p) { return p; }

INLINE float16 lanes_from_float(global const float* from) { return *(global const LooseLanes*)from; }

INLINE uint16 colours_of_lanes(float16 p) {
    const uint16 level = as_uint16(CONVERTED(saturate(p) * 255.0f + 0.5f, int16));
    return p == p ? level * 0x010101u | 0xff000000u : 0u;
}
#endif

INLINE float16 alpha_from_float16(float16 p) { return alpha_of(p); }

// Prefetches the memory 2 KB after `place`. In a loop with a lot of arithmetic, the processor does not look far
// enough ahead by itself. Any address is safe.
INLINE void read_ahead(global const void* place) {
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))  // NVIDIA's Clang rejects the builtin.
    __builtin_prefetch((const void*)((size_t)place + 2048));
#endif
}

INLINE bool lanes_within(int x, int width) {
    return x >= 0 && x <= width - LANE_PIXELS;
}

// Defines a function that reads a vector of pixels from x on, and repeats the edge pixel beyond either end of the
// row. Few reads cross an edge, so the function is not inlined.
#define READ_PAST_EDGE(name, type)                                                                         \
    __attribute__((noinline)) void name(global const type* row, int x, int width, LanePixel* to) {         \
        for (int i = 0; i < LANE_PIXELS; ++i) to[i] = LANE_PIXEL_FROM(type)(row[clamp(x + i, 0, width - 1)]); \
    }

// Repeats the row's edge pixel in the lanes that lie outside the row. `p` holds the pixels that start at x, after x
// has been clamped to the row.
INLINE float16 repeat_edges(float16 p, int x, int width) {
    if (lanes_within(x, width)) return p;
    const int channels = 16 / LANE_PIXELS;
    const int16 pixel = clamp(x + EACH_LANE / channels, 0, width - 1) - clamp(x, 0, width - 1);
    return shuffle(p, as_uint16(pixel * channels + EACH_LANE % channels));
}

// Stores a vector of pixels as 8-bit colours. x must be a multiple of LANE_PIXELS. A buffer's rows are padded, so a
// whole vector always fits.
INLINE void put_lanes(Rgba8Target out, int pitch, int x, int y, float16 p) {
    const LaneColours colours = colours_of_lanes(p);
#ifdef TARGET_IS_IMAGE
    for (int i = 0; i < min(LANE_PIXELS, get_image_width(out) - x); ++i)
        put(out, pitch, x + i, y, ((const Rgba8*)&colours)[i]);
#else
    *(global LaneColours*)(out + y * pitch + x) = colours;
#endif
}
