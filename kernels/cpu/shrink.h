// Cubic resampling at any ratio, a row at a time. It filters down the columns first, where loads are
// contiguous, then offers each column to sixteen outputs at once, so nothing is gathered.
#pragma once
#include "simd.h"
#include "tile.h"
#include <keys.h>

// Source columns filtered at a time. A tile may span any number of them.
#define CHUNK 1024

typedef struct {
    int16 offset[MAX_VECTORS];  // from each output to its vector's first column
    float16 row[MAX_VECTORS];   // the result
    int first[MAX_VECTORS], end[MAX_VECTORS];
    int step, unit;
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
}

// Returns the sum of the weights.
INLINE float filter_columns(global const float* in, int in_pitch, int in_height, Taps down, float a, int columns,
                            float16* restrict out) {
    const int vectors = (columns + 15) / 16;
    float total = 0.0f;
    for (int v = 0; v < vectors; ++v) out[v] = 0.0f;
    for (int j = 0; j < down.count; ++j) {
        if (!tap_counts(down, j)) continue;
        const float weight = tap_weight(down, j, a);
        global const float* row = in + clamp(down.first + j, 0, in_height - 1) * in_pitch;
        for (int v = 0; v < vectors; ++v) out[v] += weight * vload16(v, row);
        total += weight;
    }
    return total;
}

INLINE void shrink_row(Shrinker* s, global const float* in, int in_pitch, int in_width, int in_height,
                       int height, int vectors, float a, int y) {
    const Taps down = taps(y, in_height, height);
    const int step = s->step, unit = s->unit;
    float16 columns[CHUNK / 16], totals[MAX_VECTORS];
    for (int v = 0; v < vectors; ++v) s->row[v] = totals[v] = 0.0f;

    const int stop = min(s->end[vectors - 1], in_width);
    for (int start = max(s->first[0], 0); start < stop; start += CHUNK) {
        const int count = min(CHUNK, stop - start);
        const float down_total = filter_columns(in + start, in_pitch, in_height, down, a, count, columns);
        for (int v = 0; v < vectors; ++v) {
            // Taps past an edge belong to the chunk that holds the edge.
            const int first = start == 0 ? s->first[v] : max(s->first[v], start);
            const int end = start + count == in_width ? s->end[v] : min(s->end[v], start + count);
            float16 sum = 0.0f, total = 0.0f;
            for (int c = first; c < end; ++c) {
                const int16 distance = as_int16(abs(s->offset[v] + (c - s->first[v]) * step));
                const int16 counts = distance < 2 * unit & distance != unit;
                const float16 d = convert_float16(distance) * (1.0f / unit);
                const float16 weight = distance < unit ? KEYS_NEAR(d, a) : KEYS_FAR(d, a);
                const float value = ((const float*)columns)[clamp(c - start, 0, count - 1)];
                sum = counts ? sum + weight * value : sum;
                total = counts ? total + weight : total;
            }
            s->row[v] += sum;
            totals[v] += total * down_total;
        }
    }
    for (int v = 0; v < vectors; ++v) s->row[v] /= totals[v];
}
