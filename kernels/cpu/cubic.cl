// This kernel replaces `cubic` for one channel on a CPU. It resamples a tile with fast code that ignores missing
// values, and then recomputes any outputs that came out as NaN.

//@ format = 1
//@ shape = "cpu"
//@ replaces = ["cubic"]
//@ groups = ["ceil(width / 480)", "ceil(height / 72)"]
//@ group_size = [1, 1]
#include "mend.h"
#include "resample.h"

// Returns whether any source pixel that the tile reads is missing. When enlarging, that part of the source is small
// and already in the cache, so the test is cheap.
INLINE bool reads_a_gap(Resampling job, Tile tile) {
    const int right = min(tile.left + 16 * tile.vectors, job.width) - 1;
    const int first = max(taps(tile.left, job.in_width, job.width).first, 0);
    const int end = min(taps(right, job.in_width, job.width).first + 4, job.in_width);
    const int top = max(taps(tile.top, job.in_height, job.height).first, 0);
    const int bottom = min(taps(tile.bottom - 1, job.in_height, job.height).first + 4, job.in_height);
    float16 probe = 0.0f;  // This sum becomes NaN if any value is NaN.
    for (int y = top; y < bottom; ++y)
        for (int x = first & -16; x < end; x += 16) probe += *(global const float16*)(job.in + y * job.in_pitch + x);
    return any_lane(probe != probe);
}

INLINE void mend_tile(Resampling job, Tile tile, global float* out, int out_pitch) {
    for (int y = tile.top; y < tile.bottom; ++y) {
        global float16* row = (global float16*)(out + y * out_pitch + tile.left);
        for (int v = 0; v < tile.vectors; ++v)
            if (any_lane(row[v] != row[v])) row[v] = mended(row[v], job, v, y);
    }
}

kernel void cubic_cpu(global const float* restrict in, int in_width, int in_height, int in_pitch,
                      global float* restrict out, int out_pitch, int width, int height, float a) {
    const Tile tile = my_tile(width, height);
    if (is_empty(tile)) return;
    const Resampling job = {in, in_width, in_height, in_pitch, width, height, tile.left, tile.vectors, a};
    Resampler resampler;
    begin_resampling(&resampler, job);
    for (int y = tile.top; y < tile.bottom; ++y) {
        const Blend values = resampled_row(&resampler, job, y);
        global float16* row = (global float16*)(out + y * out_pitch + tile.left);
        for (int v = 0; v < tile.vectors; ++v) {
            will_need(row + out_pitch / 16 + v);
            row[v] = blend_at(&values, v);
        }
    }
    if (!enlarges(job) || reads_a_gap(job, tile)) mend_tile(job, tile, out, out_pitch);
}
