// This kernel replaces `dilate` for one channel on a CPU. The filter itself is in extreme.h.

//@ format = 1
//@ shape = "cpu"
//@ replaces = ["dilate"]
//@ groups = ["ceil(width / 1920)", "ceil(height / 68)"]
//@ group_size = [1, 1]
#define SIGN 1.0f
#include "extreme.h"

kernel void dilate_cpu(
    global const float* restrict in, int in_pitch, global float* restrict out, int out_pitch, int width, int height,
    int radius) {
    const Separable job = {in, in_pitch, out, out_pitch, width, height, radius, 0};
    filter_tile(job);
}
