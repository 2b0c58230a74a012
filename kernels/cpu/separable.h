// This header runs a separable filter, down the columns and then along the rows, in one pass over memory. It
// computes a few rows at a time. Each vertical load then serves all of those rows, and they are still in the cache
// when the horizontal filter reads them.
//
// Before including this file, define:
// - `to_terms` and `from_terms`, which convert pixels to the form that the filter works on, and back;
// - `fold(sum, terms, weight)`, which adds one tap to a sum;
// - NOTHING, which is the value that a sum starts from.
#pragma once
#include "interleaved.h"
#include "simd.h"

#define BATCH 4                   // This many rows are computed at a time.
#define RUN 4                     // This many vectors of a row are filtered vertically at a time.
#define BLOCK (RUN * LANE_PIXELS)
#define TILE_WIDTH (30 * BLOCK)   // The kernels' `groups` lines must use the same width.
#define MAX_REACH 256             // This must be a multiple of BLOCK.

// Separable holds the arguments of a filter.
typedef struct {
    global const LanePixel* in;
    int in_pitch;
    global LanePixel* out;
    int out_pitch, width, height, radius;
    const float* weights;  // They are indexed by distance. This is null for an unweighted filter.
} Separable;

typedef float16 Line[(TILE_WIDTH + 2 * MAX_REACH) / LANE_PIXELS];

INLINE float weight_at(const Separable* s, int offset) {
    return s->weights ? s->weights[offset < 0 ? -offset : offset] : 1.0f;
}

// Filters one block of columns vertically, for BATCH rows from y on. The results go in `lines`, from vector v on.
INLINE void filter_down(const Separable* s, int x, int y, Line* lines, int v) {
    float16 sums[BATCH][RUN];
#pragma unroll
    for (int n = 0; n < BATCH * RUN; ++n) sums[n / RUN][n % RUN] = NOTHING;
    for (int j = -s->radius; j < s->radius + BATCH; ++j) {
        global const float16* row = (global const float16*)(s->in + clamp(y + j, 0, s->height - 1) * s->in_pitch + x);
        float16 pixels[RUN];
#pragma unroll
        for (int c = 0; c < RUN; ++c) {
            will_need(row + 2 * RUN + c);
            pixels[c] = to_terms(premultiply_float16(row[c]));
        }
#pragma unroll
        for (int r = 0; r < BATCH; ++r) {
            if (j - r < -s->radius || j - r > s->radius) continue;
#pragma unroll
            for (int c = 0; c < RUN; ++c) sums[r][c] = fold(sums[r][c], pixels[c], weight_at(s, j - r));
        }
    }
#pragma unroll
    for (int n = 0; n < BATCH * RUN; ++n) lines[n / RUN][v + n % RUN] = sums[n / RUN][n % RUN];
}

// Filters two blocks of a row horizontally, and stores the vectors that start before column `end`.
INLINE void filter_across(const Separable* s, const LanePixel* line, int x, int y, int end) {
    float16 sums[2 * RUN];
#pragma unroll
    for (int c = 0; c < 2 * RUN; ++c) sums[c] = NOTHING;
    for (int d = -s->radius; d <= s->radius; ++d) {
#pragma unroll
        for (int c = 0; c < 2 * RUN; ++c) sums[c] = fold(sums[c], ((const LooseLanes*)(line + d))[c], weight_at(s, d));
    }
    global float16* row = (global float16*)(s->out + y * s->out_pitch + x);
#pragma unroll
    for (int c = 0; c < 2 * RUN; ++c)
        if (x + c * LANE_PIXELS < end) row[c] = unpremultiply_float16(from_terms(sums[c]));
}

INLINE void filter_tile(Separable s) {
    const int left = get_group_id(0) * TILE_WIDTH, right = min(left + TILE_WIDTH, s.width);
    const int rows = (s.height + BATCH * get_num_groups(1) - 1) / (BATCH * get_num_groups(1)) * BATCH;
    const int top = get_group_id(1) * rows, bottom = min(top + rows, s.height);
    const int origin = left - MAX_REACH;  // Each line starts at this column.
    Line lines[BATCH];
    for (int y = top; y < bottom; y += BATCH) {
        for (int x = max(left - s.radius, 0) / BLOCK * BLOCK; x < min(right + s.radius, s.width); x += BLOCK)
            filter_down(&s, x, y, lines, (x - origin) / LANE_PIXELS);
        for (int r = 0; r < min(BATCH, bottom - y); ++r) {
            LanePixel* line = (LanePixel*)lines[r];
            for (int x = left - s.radius; x < 0; ++x) line[x - origin] = line[-origin];
            for (int x = s.width; x < right + s.radius; ++x) line[x - origin] = line[s.width - 1 - origin];
            for (int x = left; x < right; x += 2 * BLOCK) filter_across(&s, line + (x - origin), x, y + r, right);
        }
    }
}
