// Turns a chain's result into a frame for an encoder: RGBA8, or BT.709 YUV 4:2:0 where YUV is defined, or
// for a CPU YUV_VECTORS. The engine defines FROM_TYPE. Where the frame is the larger, the result's edge repeats.
#include "pixels.h"

#define JOIN(to, from) to##_from_##from
#define CONVERT(to, from) JOIN(to, from)

// They take scalars and vectors. The levels are to be rounded down, and chroma is the sum of two rows.
#define LUMA(r, g, b) (0.2126f * (r) + 0.7152f * (g) + 0.0722f * (b))
#define LUMA_LEVEL(grey) (16.5f + 219 * (grey))
#define BLUE_LEVEL(blue) (128.5f + 112 / 1.8556f * (blue))
#define RED_LEVEL(red) (128.5f + 112 / 1.5748f * (red))

#if defined(YUV)

// Luma, and blue and red less that. The pixel is clamped, and over black, as video has no alpha.
INLINE float3 separated(FROM_TYPE pixel) {
    const float4 c = CONVERT(float4, FROM_TYPE)(pixel);
    const float3 seen = saturate(c.xyz) * (c.x == c.x && c.y == c.y && c.z == c.z ? saturate(c.w) : 0.0f);
    const float grey = LUMA(seen.x, seen.y, seen.z);
    return (float3)(grey, seen.z - grey, seen.x - grey);
}

// A work-item takes the four pixels that share a sample of chroma, which is centred on the left ones.
kernel void pack(global const FROM_TYPE* restrict in, int pitch, int in_width, int in_height,
                 global uchar* restrict out, int width, int height) {
    const int pair = get_global_id(0), x = 2 * pair, y = get_global_id(1);
    const int across = (width + 1) / 2, down = (height + 1) / 2;
    if (pair >= across || y >= down) return;
    float2 chroma = 0.0f;
#pragma unroll
    for (int i = 0; i < 2; ++i) {
        const int line = 2 * y + i;
        global const FROM_TYPE* row = in + min(line, in_height - 1) * pitch;
        const float3 before = separated(row[max(x - 1, 0)]), left = separated(row[min(x, in_width - 1)]),
                     right = separated(row[min(x + 1, in_width - 1)]);
        chroma += 0.5f * left.yz + 0.25f * (right.yz + before.yz);
        if (line < height) out[line * width + x] = (int)LUMA_LEVEL(left.x);
        if (line < height && x + 1 < width) out[line * width + x + 1] = (int)LUMA_LEVEL(right.x);
    }
    global uchar* blue = out + width * height + y * across + pair;
    blue[0] = (int)BLUE_LEVEL(chroma.x);
    blue[across * down] = (int)RED_LEVEL(chroma.y);
}

#elif defined(YUV_VECTORS)

typedef struct {
    float16 r, g, b;
} Colours;

INLINE int at_most(int value, int limit) { return value < limit ? value : limit; }

INLINE float16 saturated(float16 v) {
    v = v > 0.0f ? v : (float16)(0.0f);
    return v < 1.0f ? v : (float16)(1.0f);
}

#define PIXEL(i) CONVERT(float4, FROM_TYPE)(row[at_most(x + i, last)])
#define FOUR(i) (float16)(PIXEL(i), PIXEL(i + 1), PIXEL(i + 2), PIXEL(i + 3))
#define CHANNEL(lanes) (float16)(p0.lanes, p1.lanes, p2.lanes, p3.lanes)

// 16 pixels, clamped, and over black, as video has no alpha.
INLINE Colours visible(global const FROM_TYPE* row, int x, int last) {
    const float16 p0 = FOUR(0), p1 = FOUR(4), p2 = FOUR(8), p3 = FOUR(12);
    const float16 r = CHANNEL(s048c), g = CHANNEL(s159d), b = CHANNEL(s26ae);
    const float16 alpha = r == r & g == g & b == b ? saturated(CHANNEL(s37bf)) : (float16)(0.0f);
    return (Colours){saturated(r) * alpha, saturated(g) * alpha, saturated(b) * alpha};
}

INLINE float16 luma(Colours c) { return LUMA(c.r, c.g, c.b); }

// A sample for each pair, centred on its left pixel. `before` is the value left of them all.
INLINE float8 halved(float16 v, float before) {
    return 0.5f * v.even + 0.25f * (v.odd + (float8)(before, v.s1357, v.s9bd));
}

// The first `count` of the levels, which are rounded down.
#define STORE(n, levels, to, count) \
    do { \
        const union { uchar##n all; uchar at[n]; } bytes = {convert_uchar##n(convert_int##n(levels))}; \
        if ((count) >= n) vstore##n(bytes.all, 0, to); \
        else for (int i = 0; i < (count); ++i) (to)[i] = bytes.at[i]; \
    } while (0)

// A work-item takes 16 pixels of two rows, as vectors.
kernel void pack(global const FROM_TYPE* restrict in, int pitch, int in_width, int in_height,
                 global uchar* restrict out, int width, int height) {
    const int x = 16 * get_global_id(0), y = get_global_id(1), across = (width + 1) / 2, down = (height + 1) / 2;
    if (x >= width || y >= down) return;
    float8 blue = 0.0f, red = 0.0f;
#pragma unroll
    for (int line = 0; line < 2; ++line) {
        global const FROM_TYPE* row = in + at_most(2 * y + line, in_height - 1) * pitch;
        const int left = x > 0 ? x - 1 : 0;
        const Colours own = visible(row, x, in_width - 1), before = visible(row + left, 0, 0);
        const float16 grey = luma(own), grey_before = luma(before);
        blue += halved(own.b - grey, before.b.s0 - grey_before.s0);
        red += halved(own.r - grey, before.r.s0 - grey_before.s0);
        STORE(16, LUMA_LEVEL(grey), out + at_most(2 * y + line, height - 1) * width + x, width - x);
    }
    global uchar* blues = out + width * height + y * across + x / 2;
    STORE(8, BLUE_LEVEL(blue), blues, across - x / 2);
    STORE(8, RED_LEVEL(red), blues + across * down, across - x / 2);
}

#else

kernel void pack(global const FROM_TYPE* restrict in, int pitch, int in_width, int in_height,
                 global Rgba8* restrict out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    out[y * width + x] = CONVERT(Rgba8, FROM_TYPE)(in[min(y, in_height - 1) * pitch + min(x, in_width - 1)]);
}

#endif
