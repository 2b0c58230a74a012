// The kernels that measure a buffer's range and histogram share these helpers. `channels` is 1 or 4 for a buffer of
// floats, and 0 for RGBA8.
#pragma once
#include "pixels.h"

// A Share walks through the pixels that one work-item reads: every `stride`th pixel, in reading order.
typedef struct {
    int left, x, y;    // `left` pixels remain to be read, and the next is at (x, y).
    int across, down;  // The stride is split into columns and rows.
} Share;

INLINE Share share_of(int first, int count, int stride, int width) {
    const Share share = {count, first % width, first / width, stride % width, stride / width};
    return share;
}

// Reads the next pixel. A fully transparent pixel is returned as NaN, so it is skipped like a missing value.
INLINE float4 next_pixel(Share* share, global const float* in, int channels, int pitch, int width) {
    const int at = share->y * pitch + share->x;
    --share->left;
    share->x += share->across;
    share->y += share->down;
    if (share->x >= width) share->x -= width, ++share->y;
    if (channels == 1) return in[at];
    const float4 colour = channels == 4 ? ((global const float4*)in)[at] : float4_from_Rgba8(((global const Rgba8*)in)[at]);
    return visible_or(colour, (float4)(NAN));
}

// Returns the least and the greatest finite luminance in x and y, and the least and the greatest finite value of
// any colour channel in z and w.
INLINE float4 extremes_of(Share share, global const float* in, int channels, int pitch, int width) {
    float4 low = INFINITY, high = -INFINITY;
    while (share.left > 0) {
        float4 v = next_pixel(&share, in, channels, pitch, width);
        if (channels != 1) v.w = luminance_from_float4(v);
        const int4 finite = fabs(v) < INFINITY;
        low = finite && v < low ? v : low;
        high = finite && v > high ? v : high;
    }
    return (float4)(low.w, high.w, min(low.x, min(low.y, low.z)), max(high.x, max(high.y, high.z)));
}

// Adds a term by Kahan's summation. sum.x is the total so far, and sum.y is the rounding error in that total.
INLINE float2 added_to(float2 sum, float term) {
    const float added = term - sum.y, total = sum.x + added;
    return (float2)(total, total - sum.x - added);
}

// Counts a value in its bin by calling `increment`, and adds its position in the range (0 to 1) to `sum`. A value
// that is not finite is skipped.
#define COUNT(value, increment, counts, sum)                      \
    if (fabs(value) < INFINITY) {                                 \
        const float place = saturate(((value) - low) * scale);    \
        increment((counts) + min((int)(place * bins), bins - 1)); \
        sum = added_to(sum, place);                               \
    }
