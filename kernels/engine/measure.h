// The kernels that measure a buffer's range and histogram share these helpers. The engine defines the buffer's layout
// as DEFINE_PICTURE, and describes its pixels with AS_FLOAT4, IS_COLOUR and CHANNELS, which does not count alpha.
#include "storage.h"

DEFINE_PICTURE
typedef global const picture_element* Picture;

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
INLINE float4 next_pixel(Share* share, Picture in, int pitch, int width) {
    const float4 pixel = AS_FLOAT4(picture_load(PIXEL_IN(picture, in, pitch, share->x, share->y), pitch));
    --share->left;
    share->x += share->across;
    share->y += share->down;
    if (share->x >= width) share->x -= width, ++share->y;
    if (IS_COLOUR) return visible_or(pixel, (float4)(NAN));
    return (int4)(0, 1, 2, 3) < CHANNELS ? pixel : NAN;
}

// Returns the least and the greatest finite luminance in x and y, and the least and the greatest finite value of
// any colour channel in z and w. Plain numbers have no luminance, so both pairs cover all their channels.
INLINE float4 extremes_of(Share share, Picture in, int pitch, int width) {
    float4 low = INFINITY, high = -INFINITY;
    while (share.left > 0) {
        float4 v = next_pixel(&share, in, pitch, width);
        if (IS_COLOUR) v.w = luminance_from_float4(v);
        const int4 finite = fabs(v) < INFINITY;
        low = finite && v < low ? v : low;
        high = finite && v > high ? v : high;
    }
    const float least = min(low.x, min(low.y, low.z)), most = max(high.x, max(high.y, high.z));
    if (IS_COLOUR) return (float4)(low.w, high.w, least, most);
    return (float4)(min(least, low.w), max(most, high.w), min(least, low.w), max(most, high.w));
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
