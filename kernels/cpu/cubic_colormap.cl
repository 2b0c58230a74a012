// This kernel replaces `cubic` followed by `colormap` on a CPU. It runs the code in field.h with no blur.

//@ format = 1
//@ shape = "cpu"
//@ replaces = ["cubic", "colormap"]
//@ groups = ["ceil(width / 480)", "ceil(height / 72)"]
//@ group_size = [1, 1]
#include "field.h"

kernel void cubic_colormap_cpu(global const float* restrict in, int in_width, int in_height, int in_pitch,
                               Rgba8Target out, int out_pitch, int width, int height, float a,
                               global const Rgba8* restrict map, int map_size, float min, float max) {
    field_tile(in, in_width, in_height, in_pitch, out, out_pitch, width, height, a, map, map_size, min, max, 0);
}
