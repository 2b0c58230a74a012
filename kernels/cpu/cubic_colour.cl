// This kernel replaces `cubic` for colour on a CPU, at any ratio. For each output row, it first filters down the
// source's columns into a line, with four pixels to a vector. It then filters along that line, with weights from a
// table.

//@ format = 1
//@ shape = "cpu"
//@ replaces = ["cubic"]
//@ groups = ["ceil(width / 480)", "ceil(height / 72)"]
//@ group_size = [1, 1]
#include "../engine/target.h"
#include "mend.h"
#include "simd.h"
#include "tile.h"
#include <keys.h>

// A vector holds four pixels. This type loads one from an unaligned address, which vload16 does slowly on PoCL.
typedef float16 LooseLanes __attribute__((aligned(4)));

INLINE float16 premultiplied(float16 pixels) {
    float16 result = pixels * pixels.s33337777bbbbffff;
    result.s37bf = pixels.s37bf;
    return result;
}

#define MAX_WEIGHTS 4096
// At most this many taps are summed at a time in each direction. The limit also keeps long sums accurate.
#define MAX_TAPS 1024

// This table holds the horizontal taps for a run of outputs. At an extreme ratio, even one output has too many taps
// for it, and the table is filled several times.
typedef struct {
    // Each output has `count` weights here. NaN marks a tap that must be skipped.
    float weights[MAX_WEIGHTS];
    int first[MAX_TILE_WIDTH];   // This is the column of each output's first tap.
    float totals[MAX_TILE_WIDTH];
} Across;

INLINE void tabulate(Across* table, int left, int outputs, int from, int count, int in_width, int width, float a) {
    for (int i = 0; i < outputs; ++i) {
        const Taps t = taps(left + i, in_width, width);
        float total = 0.0f;
        for (int k = 0; k < count; ++k) {
            const bool counts = from + k < t.count && tap_counts(t, from + k);
            table->weights[i * count + k] = counts ? tap_weight(t, from + k, a) : NAN;
            if (counts) total += table->weights[i * count + k];
        }
        table->first[i] = t.first + from;
        table->totals[i] = (from == 0 ? 0.0f : table->totals[i]) + total;
    }
}

// Filters columns `first` to end - 1 vertically into `line`, using up to MAX_TAPS taps from tap `from` on. Returns
// the sum of the weights that it used.
INLINE float filter_down(global const float4* in, int in_pitch, int in_width, int in_height, Taps down, int from,
                         float a, int first, int end, float4* line) {
    const int start = clamp(first, 0, in_width - 1), stop = clamp(end, start + 1, in_width);
    const int vectors = (stop - start + 3) / 4;
    float4* within = line + clamp(start - first, 0, end - first);
    float total = 0.0f;
    for (int v = 0; v < vectors; ++v) ((LooseLanes*)within)[v] = 0.0f;
    for (int j = from; j < min(from + MAX_TAPS, down.count); ++j) {
        if (!tap_counts(down, j)) continue;
        const float weight = tap_weight(down, j, a);
        global const float4* row = in + (long)clamp(down.first + j, 0, in_height - 1) * in_pitch + start;
        for (int v = 0; v < vectors; ++v)
            ((LooseLanes*)within)[v] += weight * premultiplied(*(global const LooseLanes*)(row + 4 * v));
        total += weight;
    }
    for (float4* place = line; place < within; ++place) *place = within[0];
    for (float4* place = within + (stop - start); place < line + (end - first); ++place) *place = place[-1];
    return total;
}

INLINE void filter_across(const Across* table, int outputs, int count, const float4* line, float4* sums) {
    for (int i = 0; i < outputs; ++i) {
        const float4* samples = line + (table->first[i] - table->first[0]);
        const float* weights = table->weights + i * count;
        float4 sum = 0.0f;
        for (int four = 0; four < count; four += 4) {
#pragma unroll
            for (int k = 0; k < 4; ++k)
                if (weights[four + k] == weights[four + k]) sum += weights[four + k] * samples[four + k];
        }
        sums[i] += sum;
    }
}

// Recomputes the outputs in a run that read a missing or translucent pixel. It recognises them by their ordinary
// result, which is sums[i] / (total_down * table->totals[i]).
INLINE void mend_run(Resampling job, int y, int outputs, const float4* sums, float total_down, const Across* table,
                     global float4* out) {
    float16 channels[4];
    for (int i = 0, made = -1; i < outputs; ++i) {
        if (!needs_mending(sums[i] / (total_down * table->totals[i]))) continue;
        if (made != i / 16)
            for (int c = 0; c < 4; ++c) resample_with_gaps(job, i / 16, y, 4, c, &channels[c]);
        made = i / 16;
        const float* lane = (const float*)channels + i % 16;
        out[i] = lane[48] < 1e-6f ? (float4)(0.0f) : (float4)(lane[0], lane[16], lane[32], lane[48]);
    }
}

kernel void cubic_colour_cpu(global const float4* restrict in, int in_width, int in_height, int in_pitch,
                             global float4* restrict out, int out_pitch, int width, int height, float a) {
    const Tile tile = my_tile(width, height);
    if (is_empty(tile)) return;
    const int all_taps = (in_width + width - 1) / width * 4, count = min(all_taps, MAX_TAPS);
    const int run = all_taps > count ? 1 : min(MAX_WEIGHTS / count, MAX_TILE_WIDTH);
    const int right = min(tile.left + 16 * tile.vectors, width);
    Across table;
    float4 line[MAX_WEIGHTS / 4 + MAX_TAPS + 8], sums[MAX_TILE_WIDTH];
    for (int left = tile.left; left < right; left += run) {
        const int outputs = min(run, right - left);
        const Resampling job = {(global const float*)in, in_width, in_height, in_pitch, width, height, left, 0, a};
        for (int y = tile.top; y < tile.bottom; ++y) {
            const Taps down = taps(y, in_height, height);
            float total_down = 0.0f;
            for (int i = 0; i < outputs; ++i) sums[i] = 0.0f;
            for (int from = 0; from < all_taps; from += count) {
                if (y == tile.top || all_taps > count) tabulate(&table, left, outputs, from, count, in_width, width, a);
                total_down = 0.0f;
                for (int j = 0; j < down.count; j += MAX_TAPS) {
                    total_down += filter_down(in, in_pitch, in_width, in_height, down, j, a, table.first[0],
                                              table.first[outputs - 1] + count, line);
                    filter_across(&table, outputs, count, line, sums);
                }
            }
            global float4* row = out + (long)y * out_pitch + left;
            int4 doubts = 0;
            for (int i = 0; i < outputs; ++i) {
                const float4 mean = sums[i] / (total_down * table.totals[i]);
                row[i] = unpremultiply_float4(mean);
                doubts |= !(fabs(mean - 1.0f) < (float4)(INFINITY, INFINITY, INFINITY, NEARLY_OPAQUE));
            }
            if (doubts.x | doubts.y | doubts.z | doubts.w) mend_run(job, y, outputs, sums, total_down, &table, row);
        }
    }
}
