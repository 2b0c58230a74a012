// A Resampling describes one job for `cubic`: the source, the output's size, and the run of output columns to
// compute.
#pragma once

typedef struct {
    global const float* in;
    int in_width, in_height, in_pitch;
    int width, height;
    int left, vectors;
    float a;
} Resampling;
