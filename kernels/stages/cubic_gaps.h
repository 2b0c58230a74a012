// These functions compute one pixel of `cubic` next to missing or translucent pixels. They process one channel at a
// time, in loops that are not unrolled, so that they need few registers on a GPU.
#pragma once
typedef float Lane;
#include <gaps.h>

#define CHANNEL_COUNT ((int)(sizeof(Pixel) / sizeof(float)))

INLINE float4 as_colour(Pixel p) {
    return keep_alpha((float4)p, (float4)alpha_of(p));
}

// Makes a Pixel from resampled channels. The caller shifts each channel in from the right, so a single channel is
// in `w`.
INLINE Pixel as_pixel(float4 c) {
    const union {
        float4 colour;
        Pixel pixel;
    } both = {CHANNEL_COUNT == 1 ? c.wwww : c.w < 1e-6f ? (float4)(0.0f) : c};
    return both.pixel;
}

INLINE Sample sample_in(float4 c, int index) {
    return sample_of(index == 0 ? c.x : index == 1 ? c.y : index == 2 ? c.z : c.w, index == 3 ? 1.0f : c.w);
}

INLINE Sample filtered_column(Image in, int x, Taps down, int index, float a) {
    Tally tally = {0.0f};
#pragma unroll 1
    for (int j = 0; j < down.count; ++j) {
        const int y = down.first + j;
        add_sample(&tally, sample_in(colour_at(in, x, y), index), down.offset + j * down.step,
                   y >= 0 && y < in.height, down, a);
    }
    return result_of(&tally, down, a);
}

INLINE Sample filtered_pixel(Image in, Taps across, Taps down, int index, float a) {
    Tally tally = {0.0f};
#pragma unroll 1
    for (int i = 0; i < across.count; ++i) {
        const int x = across.first + i;
        add_sample(&tally, filtered_column(in, x, down, index, a), across.offset + i * across.step,
                   x >= 0 && x < in.width, across, a);
    }
    return result_of(&tally, across, a);
}

INLINE Pixel cubic_with_gaps(Image in, Taps across, Taps down, float a) {
    float4 colour = 0.0f;
#pragma unroll 1
    for (int index = 0; index < CHANNEL_COUNT; ++index) {
        // The compiler keeps only the sums that each call needs, so two calls use fewer registers than one would.
        const bool is_present = filtered_pixel(in, across, down, index, a).present > 0.0f;
        colour = (float4)(colour.yzw, is_present ? filtered_pixel(in, across, down, index, a).value : NAN);
    }
    return as_pixel(colour);
}
