//@ format = 1
//@ in_groups.group_size = [8, 4]
// Code that is slow and right, and code that only seems so.
#include <random.h>

float churned(uint index, int rounds) {
    for (int i = 0; i < rounds; ++i) index = scrambled(index) + 1;
    return uniform(index);
}

// Only a picture as narrow as a trial's miniature is slow, so the real one is soon done.
// Its rounds outlast the trial's limits when one thread does all the work.
stage float slow_when_narrow(int x, int y, int width) {
    return width > 64 ? 0.5f : churned(y * width + x, 750000);
}

// The same, for a kernel that cannot be sliced.
kernel void in_groups(global float* out, int width, int height) {
    const int x = get_group_id(0) * get_local_size(0) + get_local_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    out[y * width + x] = width > 64 ? (float)get_num_groups(0) : churned(y * width + x, 750000);
}

// The miniature is quick, and the real size would take hours.
kernel void slow_when_wide(global float* out, int width) {
    const int i = get_global_id(1) * width + get_global_id(0);
    out[i] = churned(i, width > 64 ? 20000000 : 1);
}

stage float endless_in_a_corner(int x, int y, int width, int height) {
    volatile int turns = 0;
    while (x == width - 1 && y == height - 1 && width > 64) ++turns;
    return turns;
}

// Each group of the trial's first few is slow and right.
kernel void slow_then_astray(global float* out, int width, int height) {
    const int i = get_global_id(1) * width + get_global_id(0);
    out[i] = churned(i, width > 64 ? 1 : 4000000);
    if (i == width * (height - 2) + 9) out[i + 10000000] = 1;
}

// Nearly all of the work is in the last rows of a large picture.
stage float slow_at_the_bottom(int x, int y, int height, int rounds /* = 1 [0, 10000000] */) {
    return height > 64 && y >= height - 8 ? churned(y * 256 + x, rounds) : 0.5f;
}
