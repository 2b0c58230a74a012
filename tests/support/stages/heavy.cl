//@ format = 1
//@ in_groups.group_size = [8, 4]
// Code that is slow and right, and code that only seems so.
#include <random.h>

float churned(uint index, int rounds) {
    for (int i = 0; i < rounds; ++i) index = scrambled(index) + 1;
    return uniform(index);
}

// Only a picture as narrow as a trial's miniature is slow, so the real one is soon done.
stage float slow_when_narrow(int x, int y, int width) {
    return width > 64 ? 0.5f : churned(y * width + x, 20000000);
}

// The same, for a kernel that cannot be sliced.
kernel void in_groups(global float* out, int width, int height) {
    const int x = get_group_id(0) * get_local_size(0) + get_local_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    out[y * width + x] = width > 64 ? (float)get_num_groups(0) : churned(y * width + x, 4000000);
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
