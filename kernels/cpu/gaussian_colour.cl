// This kernel replaces `gaussian` for colour on a CPU. The filter itself is in gaussian.h.

//@ format = 1
//@ shape = "cpu"
//@ replaces = ["gaussian"]
//@ groups = ["ceil(width / 480)", "ceil(height / 68)"]
//@ group_size = [1, 1]
#define LANES_OF_COLOUR
#include "gaussian.h"

kernel void gaussian_colour_cpu(
    global const float4* restrict in, int in_pitch, global float4* restrict out, int out_pitch, int width, int height,
    float sigma) {
    gaussian_tile(in, in_pitch, out, out_pitch, width, height, sigma);
}
