// This header enlarges a picture with Keys' cubic, one row at a time. The filter is separable. Each source row is
// widened once and kept in a ring of four rows, and an output row then costs four multiply-adds a pixel.
//
// Until the last step, each value is kept in two parts: a nearby sample, called the level, and the difference from
// it, called the rest. A result is therefore rounded only once, however large the values are.
#pragma once
#include "simd.h"
#include "tile.h"
#include <keys.h>

// These weights are used when all four taps read the same value. They reproduce that value exactly. None is zero,
// because zero times an infinite value would be NaN.
#define SHARES_OF_ONE {0.125f, 0.125f, 0.25f, 0.5f}

// Places describes where sixteen consecutive outputs lie among the source samples.
typedef struct {
    // This is the sample at or before each output.
    int16 index;
    // This is 1, or 0 for an output exactly on a sample. All four taps then read that sample, so a neighbouring NaN
    // cannot spread.
    int16 spread;
    // These are the weights of samples index - 1 to index + 2.
    float16 weights[4];
} Places;

// Finds the places of the outputs from `first` on. Outputs beyond either end repeat the end, which gives later
// stages the border that they need.
INLINE Places places(int first, int samples, int outputs, float a) {
    const int16 i = clamp(first + LANES, 0, outputs - 1);
    const int step = 2 * outputs;
    const long start = (2L * i.s0 + 1) * samples + outputs;  // One step is added to keep it positive.

    // Only the first output needs an integer division. The lanes divide in floats, and then correct the quotient.
    int16 rest = (int)(start % step) + (i - i.s0) * (2 * samples);
    int16 whole = convert_int16(convert_float16(rest) * (1.0f / step));
    rest -= whole * step;
    const int16 carry = (rest < 0) - (rest >= step);
    whole += carry;
    rest -= carry * step;

    const float16 t = convert_float16(rest) * (1.0f / step);
    Places result = {whole + (int)(start / step) - 1,
                     (rest != 0) & 1,
                     {KEYS_FAR(1 + t, a), KEYS_NEAR(t, a), KEYS_NEAR(1 - t, a), KEYS_FAR(2 - t, a)}};
    const float shares[4] = SHARES_OF_ONE;
#pragma unroll
    for (int k = 0; k < 4; ++k) result.weights[k] = rest != 0 ? result.weights[k] : shares[k];
    return result;
}

// An Enlarger holds the widened rows and the weights for one tile.
typedef struct {
    // Source row j, once widened, equals levels[j & 3] + rests[j & 3].
    float16 levels[4][MAX_VECTORS];
    float16 rests[4][MAX_VECTORS];
    // These are the other three of the four rows in use, relative to the levels of the second.
    float16 others[3][MAX_VECTORS];
    // These are the horizontal weights.
    float16 weights[MAX_VECTORS][4];
    // The four bytes of each lane are the indices of its four taps within the window.
    int16 taps[MAX_VECTORS];
    // This is the first sample that each half of a vector reads.
    int2 windows[MAX_VECTORS];
    // These are the places of the sixteen output rows from `down_first` on.
    Places down;
    int down_first;
    // This is the first source row that has not been widened yet.
    int next_row;
} Enlarger;

// When enlarging by 7/4 or more, the taps of eight outputs lie within eight samples. pick_from() in simd.h has a
// faster AVX2 path for that case.
INLINE bool taps_are_near(int in_width, int width) {
#ifdef AVX2
    return 7 * in_width <= 4 * width;
#else
    return false;
#endif
}

INLINE void begin_enlarging(Enlarger* e, int in_width, int width, int left, int vectors, float a) {
    for (int v = 0; v < vectors; ++v) {
        const Places across = places(left + 16 * v, in_width, width, a);
        e->windows[v] = max((taps_are_near(in_width, width) ? across.index.s08 : across.index.s00) - 1, 0);
        const int16 first = e->windows[v].s0000000011111111;
        int16 taps = 0;
#pragma unroll
        for (int k = 0; k < 4; ++k) {
            taps |= (clamp(across.index + (k - 1) * across.spread, 0, in_width - 1) - first) << 8 * k;
            e->weights[v][k] = across.weights[k];
        }
        e->taps[v] = taps;
    }
    e->down_first = e->next_row = INT_MIN / 2;
}

// Widens one source row into a slot of the ring. Sixteen outputs span at most 19 samples, so two loads and a
// permute can replace each gather.
INLINE void widen(Enlarger* e, global const float* row, bool near, int vectors, int slot) {
    for (int v = 0; v < vectors; ++v) {
        float16 samples[4];
#pragma unroll
        for (int k = 0; k < 4; ++k) samples[k] = pick_from(row, e->windows[v], near, e->taps[v] >> 8 * k);
        const float16 level = LEVEL_OF(samples[1]);
        e->levels[slot][v] = level;
        e->rests[slot][v] = e->weights[v][0] * (samples[0] - level) + e->weights[v][1] * (samples[1] - level) +
                            e->weights[v][2] * (samples[2] - level) + e->weights[v][3] * (samples[3] - level);
    }
}

// Expresses the rows around source row `index` relative to that row's levels. This is done once for all the output
// rows between that source row and the next.
INLINE void share_levels(Enlarger* e, int index, int vectors) {
    for (int v = 0; v < vectors; ++v) {
        const float16 level = e->levels[index & 3][v];
#pragma unroll
        for (int k = 0; k < 3; ++k) {
            const int slot = (index + k + 1) & 3;
            e->others[k][v] = e->levels[slot][v] - level + e->rests[slot][v];
        }
    }
}

// A Blend is an output row that has not been added up yet: four rows relative to one level, and their weights.
typedef struct {
    const float16* level;
    const float16* rows[4];
    float weights[4];
} Blend;

INLINE float16 blend_at(const Blend* b, int v) {
    return b->level[v] + (b->weights[0] * b->rows[0][v] + b->weights[1] * b->rows[1][v] +
                          b->weights[2] * b->rows[2][v] + b->weights[3] * b->rows[3][v]);
}

// Returns output row y. Rows must be requested from the top down.
INLINE Blend enlarged_row(Enlarger* e, global const float* in, int in_pitch, int in_height, int height,
                          bool near, int vectors, float a, int y) {
    if (y >= e->down_first + 16) {
        e->down = places(y, in_height, height, a);
        e->down_first = y;
    }
    const int lane = y - e->down_first;
    const int index = ((const int*)&e->down.index)[lane], spread = ((const int*)&e->down.spread)[lane];
    for (int j = max(e->next_row, index - 1); j <= index + 2; ++j) {
        global const float* row = in + clamp(j, 0, in_height - 1) * in_pitch;
        if (near)
            widen(e, row, true, vectors, j & 3);
        else
            widen(e, row, false, vectors, j & 3);
    }
    if (e->next_row != index + 3) share_levels(e, index, vectors);
    e->next_row = index + 3;

    Blend blend;
    blend.level = e->levels[index & 3];
#pragma unroll
    for (int k = 0; k < 4; ++k) {
        blend.rows[k] = k == 1 || !spread ? e->rests[index & 3] : e->others[(k + 2) & 3];
        blend.weights[k] = ((const float*)&e->down.weights[k])[lane];
    }
    return blend;
}
