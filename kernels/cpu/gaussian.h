// This header implements `gaussian` on a CPU, for one channel or for colour, on top of separable.h.
#pragma once
#define NOTHING 0.0f
#define fold(sum, terms, weight) ((sum) + (weight) * (terms))
#define to_terms(pixels) (pixels)
#define from_terms(terms) (terms)
#include "separable.h"
#include <bell.h>

INLINE void gaussian_tile(global const LanePixel* in, int in_pitch, global LanePixel* out, int out_pitch, int width,
                          int height, float sigma) {
    Bell bell = begin_bell(sigma);
    float weights[MAX_REACH + 1];
    weights[0] = 1.0f;
    for (int d = 1; d <= bell.radius; ++d) weights[d] = next_weight(&bell);
    for (int d = 0; d <= bell.radius; ++d) weights[d] /= bell.total;
    const Separable job = {in, in_pitch, out, out_pitch, width, height, bell.radius, weights};
    filter_tile(job);
}
