// This kernel replaces `cubic`, `colormap` and `average` together on a CPU. The work is done in field.h.

//@ format = 1
//@ shape = "cpu"
//@ replaces = ["cubic", "colormap", "average"]
//@ groups = ["ceil(width / 480)", "ceil(height / (68 + 4 * radius))"]
//@ group_size = [1, 1]
#include "field.h"

kernel void field_cpu(global const float* restrict in, int in_width, int in_height, int in_pitch, Rgba8Target out,
                      int out_pitch, int width, int height, float a, global const Rgba8* restrict map,
                      int map_size, float min, float max, int radius) {
    field_tile(in, in_width, in_height, in_pitch, out, out_pitch, width, height, a, map, map_size, min, max, radius);
}
