// This kernel replaces `median` for one channel on a GPU. The filter itself is in median.h.

//@ format = 1
//@ shape = "gpu"
//@ replaces = ["median"]
//@ groups = ["ceil(width / 32)", "ceil(height / 4)"]
//@ group_size = [32, 4]
#include "median.h"

kernel void median_gpu(global const float* restrict in, int in_pitch, global float* restrict out, int out_pitch,
                       int width, int height, int radius, int origin) {
    local uint tile[TILE_KEYS];
    const int x = get_global_id(0), y = origin + get_global_id(1);
    const float middle = median_of(in, 1, 0, in_pitch, width, height, x, y, radius, tile);
    if (x < width && y < height) out[y * out_pitch + x] = middle;
}
