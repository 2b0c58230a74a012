// This kernel replaces `cubic` for one channel on a GPU. Each work-item resamples a column of a tile with fast code
// that ignores missing values, and then recomputes any outputs that came out as NaN.

//@ format = 1
//@ shape = "gpu"
//@ replaces = ["cubic"]
//@ rows = "rows"
//@ groups = ["ceil(width / 128)", "ceil(height / rows)"]
//@ group_size = [128, 1]
#include "mend.h"
#include "resample.h"

kernel void cubic_gpu(global const float* restrict in, int in_width, int in_height, int in_pitch,
                      global float* restrict out, int out_pitch, int width, int height, float a, int rows,
                      int origin) {
    local Place down[COLUMNS];
    local Spot across[COLUMNS];
    const Tile tile = my_tile(height, rows, origin, 0);
    Resampler resampler =
        begin_resampling(in, in_width, in_height, in_pitch, width, height, a, tile.x, tile.top, tile.rows, down);
    if (tile.x >= width) return;
    across[get_local_id(0)] = resampler.across.spot;
    bool reads_a_gap = false;
    for (int row = 0; row < tile.rows; ++row) {
        const float value = out[(tile.top + row) * out_pitch + tile.x] = resampled(&resampler, row);
        reads_a_gap |= value != value;
    }
    if (!reads_a_gap) return;
    const Grid grid = {in, in_width, in_height, in_pitch};
    ROLLED for (int row = 0; row < tile.rows; ++row) {
        global float* pixel = out + (tile.top + row) * out_pitch + tile.x;
        if (isnan(*pixel)) *pixel = mended(grid, across + get_local_id(0), &down[row].spot, a);
    }
}
