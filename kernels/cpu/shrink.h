// This header resamples with Keys' cubic at any ratio. It filters down the columns first, where loads are
// contiguous. It then adds each column to sixteen outputs at once, so the inner loops need no gathers. As in
// enlarge.h, values are kept as a level and a rest.
#pragma once
#include "simd.h"
#include "tile.h"
#include <keys.h>

// This many source columns are filtered at a time. A tile may span any number of chunks.
#define CHUNK 512
// This many rows are computed at a time, so that they share the cost of the horizontal weights.
#define BATCH 8

// A Shrinker holds one batch of output rows, and the horizontal taps of one tile.
typedef struct {
    // The output rows from `top` on equal levels + rests.
    float16 levels[BATCH][MAX_VECTORS];
    float16 rests[BATCH][MAX_VECTORS];
    // Each output takes its level from this source column.
    int16 nearest[MAX_VECTORS];
    // This is the distance from each output to the first column that its vector reads.
    int16 offset[MAX_VECTORS];
    int first[MAX_VECTORS], end[MAX_VECTORS];
    int step, unit, top;
} Shrinker;

INLINE void begin_shrinking(Shrinker* s, int in_width, int width, int left, int vectors) {
    for (int v = 0; v < vectors; ++v) {
        const int16 x = clamp(left + 16 * v + LANES, 0, width - 1);
        const Taps head = taps(x.s0, in_width, width), tail = taps(x.sf, in_width, width);
        s->offset[v] = head.offset - (x - x.s0) * (2 * in_width);
        for (int i = 0; i < 16; ++i)
            ((int*)&s->nearest[v])[i] = (2L * clamp(left + 16 * v + i, 0, width - 1) + 1) * in_width / (2 * width);
        s->first[v] = head.first;
        s->end[v] = tail.first + tail.count;
        s->step = head.step;
        s->unit = head.unit;
    }
    s->top = -BATCH;
}

// Columns holds a chunk of columns after vertical filtering. Each value equals its level plus its rest.
typedef struct {
    float16 levels[CHUNK / 16], rests[CHUNK / 16];
} Columns;

INLINE void filter_columns(global const float* in, int in_pitch, int in_height, Taps down, float a, int count,
                           Columns* restrict out) {
    const int vectors = (count + 15) / 16;
    float16 parts[CHUNK / 16];
    float total = 0.0f, part_total = 0.0f;
    for (int v = 0; v < vectors; ++v) {
        const float16 nearest = ((global const LooseFloat16*)(in + nearest_sample(down) * in_pitch))[v];
        out->levels[v] = LEVEL_OF(nearest);
        out->rests[v] = parts[v] = 0.0f;
    }
    for (int j = 0; j < down.count; ++j) {
        if (!tap_counts(down, j)) continue;
        const float weight = tap_weight(down, j, a);
        global const float* row = in + clamp(down.first + j, 0, in_height - 1) * in_pitch;
        for (int v = 0; v < vectors; ++v) {
            will_need(row + 2 * in_pitch + 16 * v);
            parts[v] += weight * (((global const LooseFloat16*)row)[v] - out->levels[v]);
        }
        part_total += weight;
        if ((j + 1) % CARRY_TERMS != 0) continue;
        for (int v = 0; v < vectors; ++v) CARRY(float16, out->rests[v], parts[v]);
        CARRY(float, total, part_total);
    }
    for (int v = 0; v < vectors; ++v) out->rests[v] = (out->rests[v] + parts[v]) * (1.0f / (total + part_total));
}

// Adds source columns `first` to end - 1 to vector v of every row in the batch. Returns the sum of their weights.
INLINE float16 filter_across(Shrinker* s, const Columns* columns, int start, int count, int v, int first, int end,
                             float a) {
    const int unit = s->unit;
    float16 sums[BATCH] = {0.0f}, total = 0.0f;
    for (int c = first; c < end; ++c) {
        const int16 offset = s->offset[v] + (c - s->first[v]) * s->step, distance = max(offset, -offset);
        const int16 counts = distance < 2 * unit & distance != unit;
        const float16 d = convert_float16(distance) * (1.0f / unit);
        const float16 weight = distance < unit ? KEYS_NEAR(d, a) : KEYS_FAR(d, a);
        const int i = clamp(c - start, 0, count - 1);
#pragma unroll
        for (int r = 0; r < BATCH; ++r) {
            const float16 value =
                ((const float*)columns[r].levels)[i] - s->levels[r][v] + ((const float*)columns[r].rests)[i];
            sums[r] = counts ? sums[r] + weight * value : sums[r];
        }
        total = counts ? total + weight : total;
    }
#pragma unroll
    for (int r = 0; r < BATCH; ++r) s->rests[r][v] += sums[r];
    return total;
}

INLINE void shrink_batch(Shrinker* s, global const float* in, int in_pitch, int in_width, int in_height, int height,
                         int vectors, float a) {
    Columns columns[BATCH];
    Taps down[BATCH];
    float16 totals[MAX_VECTORS];
    for (int r = 0; r < BATCH; ++r) {
        down[r] = taps(min(s->top + r, height - 1), in_height, height);
        global const float* row = in + nearest_sample(down[r]) * in_pitch;
        for (int v = 0; v < vectors; ++v) {
            const float16 nearest = (float16)GATHER(row, s->nearest[v]);
            s->levels[r][v] = LEVEL_OF(nearest);
            s->rests[r][v] = totals[v] = 0.0f;
        }
    }
    const int stop = min(s->end[vectors - 1], in_width);
    for (int start = max(s->first[0], 0); start < stop; start += CHUNK) {
        const int count = min(CHUNK, stop - start);
        for (int r = 0; r < BATCH; ++r) filter_columns(in + start, in_pitch, in_height, down[r], a, count, &columns[r]);
        for (int v = 0; v < vectors; ++v) {
            // Taps beyond an edge are handled with the chunk that contains that edge. There may be too many to add
            // accurately in one sum, so they are added in pieces.
            const int end = start + count == in_width ? s->end[v] : min(s->end[v], start + count);
            for (int c = start == 0 ? s->first[v] : max(s->first[v], start); c < end; c += 8 * CHUNK)
                totals[v] += filter_across(s, columns, start, count, v, c, min(c + 8 * CHUNK, end), a);
        }
    }
    for (int v = 0; v < vectors; ++v)
        for (int r = 0; r < BATCH; ++r) s->rests[r][v] *= 1.0f / totals[v];
}

// Computes output row y if necessary, and returns its index in the batch. Rows must be requested from the top down.
INLINE int shrink_to(Shrinker* s, global const float* in, int in_pitch, int in_width, int in_height, int height,
                     int vectors, float a, int y) {
    if (y >= s->top + BATCH) {
        s->top = y;
        shrink_batch(s, in, in_pitch, in_width, in_height, height, vectors, a);
    }
    return y - s->top;
}
