// This kernel replaces `gaussian` for one channel on a CPU. The filter itself is in gaussian.h.

//@ format = 1
//@ shape = "cpu"
//@ replaces = ["gaussian"]
//@ groups = ["ceil(width / 1920)", "ceil(height / 68)"]
//@ group_size = [1, 1]
#include "gaussian.h"

kernel void gaussian_cpu(
    global const float* restrict in, int in_pitch, global float* restrict out, int out_pitch, int width, int height,
    float sigma) {
    gaussian_tile(in, in_pitch, out, out_pitch, width, height, sigma);
}
