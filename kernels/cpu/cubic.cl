//@ format = 1
//@ shape = "cpu"
//@ replaces = ["cubic"]
//@ groups = ["ceil(width / 480)", "ceil(height / 72)"]
//@ group_size = [1, 1]
#include "resample.h"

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
}
