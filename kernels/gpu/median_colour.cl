// This kernel replaces `median` for colour on a GPU. It runs the filter in median.h on each channel in turn.

//@ format = 1
//@ shape = "gpu"
//@ replaces = ["median"]
//@ groups = ["ceil(width / 32)", "ceil(height / 4)"]
//@ group_size = [32, 4]
#include "median.h"

kernel void median_colour_gpu(global const float4* restrict in, int in_pitch, global float4* restrict out,
                              int out_pitch, int width, int height, int radius, int origin) {
    local uint tile[TILE_KEYS];
    const int x = get_global_id(0), y = origin + get_global_id(1);
    float4 middle = 0.0f;
#pragma unroll 1
    for (int channel = 0; channel < 4; ++channel)
        middle = (float4)(middle.yzw, median_of((global const float*)in, 4, channel, in_pitch, width, height, x, y,
                                                radius, tile));
    if (x < width && y < height) out[y * out_pitch + x] = radius == 0 ? in[y * in_pitch + x] : unpremultiply_float4(middle);
}
