// This header computes `cubic` with each work-item going down one column. A work-item keeps four horizontally
// filtered source rows in registers, so most outputs cost one dot product. The code cannot shrink a picture, so the
// planner adds the passes in kernels/engine/shrink.cl to do that first.
#pragma once
#include "tile.h"
#include <keys.h>

// A Spot is an output's position on one axis: its nearest sample, and its distance past that sample, from -0.5 to
// 0.5. mend.h needs nothing more.
typedef struct {
    int nearest;
    float past;
} Spot;

// A Place holds an output's taps on one axis: the weights of the four samples from `first` on.
typedef struct {
    float4 weights;
    int first;
    // This is 0 if the output is exactly on sample first + 1. Only that sample is then used, so a neighbouring NaN
    // cannot spread.
    int between;
    Spot spot;
} Place;

INLINE Place place(int i, int samples, int outputs, float a) {
    const Taps t = taps(clamp(i, 0, outputs - 1), samples, outputs);
    const float d = -t.offset * (1.0f / t.unit) - 1;
    const int nearest = 2 * t.offset > -3 * t.step ? 1 : 2;
    const Place result = {(float4)(KEYS_FAR(1 + d, a), KEYS_NEAR(d, a), KEYS_NEAR(1 - d, a), KEYS_FAR(2 - d, a)),
                          t.first, tap_counts(t, 0), {t.first + nearest, -(t.offset + nearest * t.step) * (1.0f / t.unit)}};
    return result;
}

INLINE float interpolate(Place p, float4 samples) {
    return p.between ? dot(p.weights, samples) : samples.y;
}

// A Resampler holds one work-item's state as it goes down its column.
typedef struct {
    global const float* in;
    int in_height, in_pitch;
    // This holds the vertical taps of each row, from the top of the tile.
    local const Place* down;
    Place across;
    int4 columns;
    // The last four source rows equal levels + rests. Keeping two parts means that a result is rounded only once.
    float4 levels, rests;
    int next_row;
} Resampler;

// Every work-item in the group must call this function, because each computes the Place of one row for all of them.
// `rows` must not exceed COLUMNS.
INLINE Resampler begin_resampling(global const float* in, int in_width, int in_height, int in_pitch, int width,
                                  int height, float a, int x, int top, int rows, local Place* down) {
    if ((int)get_local_id(0) < rows) down[get_local_id(0)] = place(top + (int)get_local_id(0), in_height, height, a);
    barrier(CLK_LOCAL_MEM_FENCE);
    const Place across = place(x, in_width, width, a);
    const int4 columns = clamp(across.first + (int4)(0, 1, 2, 3), 0, in_width - 1);
    const Resampler r = {in, in_height, in_pitch, down, across, columns, (float4)(0.0f), (float4)(0.0f), INT_MIN};
    return r;
}

// Returns the output in row `row`, counted from `top`. Rows must be requested in order. An output that reads a
// missing value is NaN, and must be recomputed with mend.h.
INLINE float resampled(Resampler* r, int row) {
    const Place down = r->down[row];
    ROLLED for (int j = max(r->next_row, down.first); j < down.first + 4; ++j) {
        global const float* in = r->in + clamp(j, 0, r->in_height - 1) * r->in_pitch;
        const float4 samples = (float4)(in[r->columns.x], in[r->columns.y], in[r->columns.z], in[r->columns.w]);
        const float level = LEVEL_OF(samples.y);
        r->levels = (float4)(r->levels.yzw, level);
        r->rests = (float4)(r->rests.yzw, interpolate(r->across, samples - level));
    }
    r->next_row = down.first + 4;
    return r->levels.y + interpolate(down, r->rests + (r->levels - r->levels.y));
}
