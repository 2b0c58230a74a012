// Cubic resampling at any ratio. It filters down the columns first, where loads are contiguous, then
// offers each column to sixteen outputs at once, so nothing is gathered.
#pragma once
#include "simd.h"
#include "tile.h"
#include <keys.h>

// Source columns filtered at a time. A tile may span any number of them.
#define CHUNK 512
// Rows made at a time, which share the cost of the weights across.
#define BATCH 8

typedef struct {
    float16 rows[BATCH][MAX_VECTORS];  // the results, from row `top`
    int16 offset[MAX_VECTORS];         // from each output to its vector's first column
    int first[MAX_VECTORS], end[MAX_VECTORS];
    int step, unit, top;
} Shrinker;

INLINE void begin_shrinking(Shrinker* s, int in_width, int width, int left, int vectors) {
    for (int v = 0; v < vectors; ++v) {
        const int16 x = clamp(left + 16 * v + LANES, 0, width - 1);
        const Taps head = taps(x.s0, in_width, width), tail = taps(x.sf, in_width, width);
        s->offset[v] = head.offset - (x - x.s0) * (2 * in_width);
        s->first[v] = head.first;
        s->end[v] = tail.first + tail.count;
        s->step = head.step;
        s->unit = head.unit;
    }
    s->top = -BATCH;
}

INLINE void filter_columns(global const float* in, int in_pitch, int in_height, Taps down, float a, int columns,
                           float16* restrict out) {
    const int vectors = (columns + 15) / 16;
    float total = 0.0f;
    for (int v = 0; v < vectors; ++v) out[v] = 0.0f;
    for (int j = 0; j < down.count; ++j) {
        if (!tap_counts(down, j)) continue;
        const float weight = tap_weight(down, j, a);
        global const float* row = in + clamp(down.first + j, 0, in_height - 1) * in_pitch;
        for (int v = 0; v < vectors; ++v) {
            will_need(row + 2 * in_pitch + 16 * v);
            out[v] += weight * ((global const LooseFloat16*)row)[v];
        }
        total += weight;
    }
    for (int v = 0; v < vectors; ++v) out[v] *= 1.0f / total;
}

// Adds what source columns `first` to `end` give to vector v of each row. Returns their weights' sum.
INLINE float16 filter_across(Shrinker* s, const float* columns, int start, int count, int v, int first, int end,
                             float a) {
    const int unit = s->unit;
    float16 sums[BATCH] = {0.0f}, total = 0.0f;
    for (int c = first; c < end; ++c) {
        const int16 offset = s->offset[v] + (c - s->first[v]) * s->step, distance = max(offset, -offset);
        const int16 counts = distance < 2 * unit & distance != unit;
        const float16 d = convert_float16(distance) * (1.0f / unit);
        const float16 weight = distance < unit ? KEYS_NEAR(d, a) : KEYS_FAR(d, a);
        const float* values = columns + clamp(c - start, 0, count - 1);
#pragma unroll
        for (int r = 0; r < BATCH; ++r) sums[r] = counts ? sums[r] + weight * values[r * CHUNK] : sums[r];
        total = counts ? total + weight : total;
    }
#pragma unroll
    for (int r = 0; r < BATCH; ++r) s->rows[r][v] += sums[r];
    return total;
}

INLINE void shrink_batch(Shrinker* s, global const float* in, int in_pitch, int in_width, int in_height, int height,
                         int vectors, float a) {
    float16 columns[BATCH][CHUNK / 16], totals[MAX_VECTORS];
    for (int v = 0; v < vectors; ++v) {
        totals[v] = 0.0f;
        for (int r = 0; r < BATCH; ++r) s->rows[r][v] = 0.0f;
    }
    const int stop = min(s->end[vectors - 1], in_width);
    for (int start = max(s->first[0], 0); start < stop; start += CHUNK) {
        const int count = min(CHUNK, stop - start);
        for (int r = 0; r < BATCH; ++r) {
            const Taps down = taps(min(s->top + r, height - 1), in_height, height);
            filter_columns(in + start, in_pitch, in_height, down, a, count, columns[r]);
        }
        for (int v = 0; v < vectors; ++v) {
            // Taps past an edge belong to the chunk that holds the edge.
            const int first = start == 0 ? s->first[v] : max(s->first[v], start);
            const int end = start + count == in_width ? s->end[v] : min(s->end[v], start + count);
            if (first < end) totals[v] += filter_across(s, (const float*)columns, start, count, v, first, end, a);
        }
    }
    for (int v = 0; v < vectors; ++v)
        for (int r = 0; r < BATCH; ++r) s->rows[r][v] *= 1.0f / totals[v];
}

// Output row y, which must not be above the last one asked for.
INLINE const float16* shrunk_row(Shrinker* s, global const float* in, int in_pitch, int in_width, int in_height,
                                 int height, int vectors, float a, int y) {
    if (y >= s->top + BATCH) {
        s->top = y;
        shrink_batch(s, in, in_pitch, in_width, in_height, height, vectors, a);
    }
    return s->rows[y - s->top];
}
