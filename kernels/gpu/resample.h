// `cubic` down one column. When enlarging, a work-item keeps four source rows, filtered across, in
// registers, so most outputs cost one dot product.
#pragma once
#include "tile.h"
#include <keys.h>

// Four samples from `first` and their weights.
typedef struct {
    float4 weights;
    int first;
    int between;  // 0 right on sample first + 1: then only it counts, and no NaN leaks in
    int spare[2];  // in place of padding, which would be copied uninitialised
} Place;

INLINE Place place(int i, int samples, int outputs, float a) {
    const Taps t = taps(clamp(i, 0, outputs - 1), samples, outputs);
    const float d = -t.offset * (1.0f / t.unit) - 1;
    const Place result = {(float4)(KEYS_FAR(1 + d, a), KEYS_NEAR(d, a), KEYS_NEAR(1 - d, a), KEYS_FAR(2 - d, a)),
                          t.first, tap_counts(t, 0)};
    return result;
}

INLINE float interpolate(Place p, float4 samples) {
    return p.between ? dot(p.weights, samples) : samples.y;
}

typedef struct {
    global const float* in;
    int in_width, in_height, in_pitch;
    int width, height;
    float a;
    int x, top;
    local const Place* down;  // of each row from `top`
    Place across;
    int4 columns;
    float4 levels, rests;  // the last four source rows, in two parts so that a result is rounded once
    int next_row;
} Resampler;

// All of a group must call this: its work-items share out the rows' places.
INLINE Resampler begin_resampling(global const float* in, int in_width, int in_height, int in_pitch, int width,
                                  int height, float a, int x, int top, int rows, local Place* down) {
    if ((int)get_local_id(0) < rows) down[get_local_id(0)] = place(top + (int)get_local_id(0), in_height, height, a);
    barrier(CLK_LOCAL_MEM_FENCE);
    const Place across = place(x, in_width, width, a);
    const int4 columns = clamp(across.first + (int4)(0, 1, 2, 3), 0, in_width - 1);
    const Resampler r = {in, in_width, in_height, in_pitch, width, height, a, clamp(x, 0, width - 1), top, down,
                         across, columns, (float4)(0.0f), (float4)(0.0f), INT_MIN};
    return r;
}

INLINE global const float* source_row(const Resampler* r, int j) {
    return r->in + clamp(j, 0, r->in_height - 1) * r->in_pitch;
}

INLINE float enlarged(Resampler* r, int row) {
    const Place down = r->down[row];
    for (int j = max(r->next_row, down.first); j < down.first + 4; ++j) {
        global const float* in = source_row(r, j);
        const float4 samples = (float4)(in[r->columns.x], in[r->columns.y], in[r->columns.z], in[r->columns.w]);
        const float level = LEVEL_OF(samples.y);
        r->levels = (float4)(r->levels.yzw, level);
        r->rests = (float4)(r->rests.yzw, interpolate(r->across, samples - level));
    }
    r->next_row = down.first + 4;
    return r->levels.y + interpolate(down, r->rests + (r->levels - r->levels.y));
}

INLINE float shrunk(const Resampler* r, int row) {
    const Taps across = taps(r->x, r->in_width, r->width);
    const Taps down = taps(clamp(r->top + row, 0, r->height - 1), r->in_height, r->height);
    const float nearest = source_row(r, nearest_sample(down))[nearest_sample(across)], level = LEVEL_OF(nearest);
    float2 sum = 0.0f, part = 0.0f;  // of weighted values, and of weights
    uint terms = 0;
    for (int j = 0; j < down.count; ++j) {
        if (!tap_counts(down, j)) continue;
        global const float* in = source_row(r, down.first + j);
        const float row_weight = tap_weight(down, j, r->a);
        for (int i = 0; i < across.count; ++i) {
            if (!tap_counts(across, i)) continue;
            const float sample = in[clamp(across.first + i, 0, r->in_width - 1)];
            part += row_weight * tap_weight(across, i, r->a) * (float2)(sample - level, 1.0f);
            if (++terms % CARRY_TERMS == 0) CARRY(float2, sum, part);
        }
    }
    return level + (sum.x + part.x) / (sum.y + part.y);
}

// Row `row` from the top. Rows must be asked for in order.
INLINE float resampled(Resampler* r, int row) {
    return r->width >= r->in_width && r->height >= r->in_height ? enlarged(r, row) : shrunk(r, row);
}
