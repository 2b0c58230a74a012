// This kernel replaces `erode` for colour on a CPU. The filter itself is in extreme.h.

//@ format = 1
//@ shape = "cpu"
//@ replaces = ["erode"]
//@ groups = ["ceil(width / 480)", "ceil(height / 68)"]
//@ group_size = [1, 1]
#define LANES_OF_COLOUR
#define SIGN -1.0f
#include "extreme.h"

kernel void erode_colour_cpu(
    global const float4* restrict in, int in_pitch, global float4* restrict out, int out_pitch, int width, int height,
    int radius) {
    const Separable job = {in, in_pitch, out, out_pitch, width, height, radius, 0};
    filter_tile(job);
}
