// These helpers read a picture between its pixels. The centre of pixel (x, y) is at u = x and v = y.
#pragma once
#include "bilinear.h"

// Keeps a place within what an int can hold. NaN becomes the least.
INLINE float sampled_place(float place) {
    return place > -1e9f ? (place < 1e9f ? place : 1e9f) : -1e9f;
}

// Interpolates between the four pixels around (u, v), with colour weighted by alpha. A pixel whose weight is 0 is
// not read, and the result is missing only if the nearest pixel is.
INLINE Pixel bilinear_at(Image in, float u, float v) {
    u = sampled_place(u);
    v = sampled_place(v);
    const int left = (int)floor(u), top = (int)floor(v), right = left + (u > left), bottom = top + (v > top);
    return unpremultiply(between(premultiply(at(in, left, top)), premultiply(at(in, right, top)),
                                 premultiply(at(in, left, bottom)), premultiply(at(in, right, bottom)), u - left, v - top));
}

// Returns the Catmull-Rom weights of four samples, for a place that is `t` past the second.
INLINE float4 cubic_weights(float t) {
    return 0.5f * (float4)(((2.0f - t) * t - 1.0f) * t, (3.0f * t - 5.0f) * t * t + 2.0f,
                           ((4.0f - 3.0f * t) * t + 1.0f) * t, (t - 1.0f) * t * t);
}

// These are the bodies of the other helpers, for any way to read a pixel.
#define RETURN_BILINEAR(read)                                                                         \
    const float across = floor(sampled_place(u)), down = floor(sampled_place(v));                     \
    const int x = (int)across, y = (int)down;                                                         \
    u = sampled_place(u) - across;                                                                    \
    return mix(mix(read(in, x, y), read(in, x + 1, y), u), mix(read(in, x, y + 1), read(in, x + 1, y + 1), u), \
               sampled_place(v) - down)

#define RETURN_CUBIC(Type, read)                                                                      \
    const float across = floor(sampled_place(u)), down = floor(sampled_place(v));                     \
    const float4 columns = cubic_weights(sampled_place(u) - across);                                  \
    float4 rows = cubic_weights(sampled_place(v) - down);                                             \
    Type sum = 0.0f;                                                                                  \
    for (int row = -1; row < 3; ++row, rows = rows.yzwx) {                                            \
        const int x = (int)across, y = (int)down + row;                                               \
        sum += rows.x * (columns.x * read(in, x - 1, y) + columns.y * read(in, x, y) +                \
                         columns.z * read(in, x + 1, y) + columns.w * read(in, x + 2, y));            \
    }                                                                                                 \
    return sum

INLINE Pixel premultiplied_at(Image in, int x, int y) { return premultiply(at(in, x, y)); }
INLINE Pixel premultiplied_cubic_at(Image in, float u, float v) { RETURN_CUBIC(Pixel, premultiplied_at); }

// Interpolates among the sixteen pixels around (u, v), with colour weighted by alpha.
INLINE Pixel cubic_at(Image in, float u, float v) { return unpremultiply(premultiplied_cubic_at(in, u, v)); }

// These read an input of another kind than the stage's first, as value_at() and numbers_at() do.
INLINE float bilinear_value_at(Image in, float u, float v) { RETURN_BILINEAR(value_at); }
INLINE Data4 bilinear_numbers_at(Image in, float u, float v) { RETURN_BILINEAR(numbers_at); }
INLINE float cubic_value_at(Image in, float u, float v) { RETURN_CUBIC(float, value_at); }
INLINE Data4 cubic_numbers_at(Image in, float u, float v) { RETURN_CUBIC(Data4, numbers_at); }
