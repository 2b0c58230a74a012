//@ format = 1
//@ shape = "gpu"
//@ replaces = ["cubic"]
//@ rows = "rows"
//@ groups = ["ceil(width / 128)", "ceil(height / rows)"]
//@ group_size = [128, 1]
#include "resample.h"

kernel void cubic_gpu(global const float* restrict in, int in_width, int in_height, int in_pitch,
                      global float* restrict out, int out_pitch, int width, int height, float a, int rows,
                      int origin) {
    local Place down[COLUMNS];
    const Tile tile = my_tile(height, rows, origin, 0);
    Resampler resampler =
        begin_resampling(in, in_width, in_height, in_pitch, width, height, a, tile.x, tile.top, tile.rows, down);
    if (tile.x < width)
        for (int row = 0; row < tile.rows; ++row) out[(tile.top + row) * out_pitch + tile.x] = resampled(&resampler, row);
}
