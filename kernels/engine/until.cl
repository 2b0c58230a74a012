// These kernels end each turn of a loop that may stop early. `unfinished` counts the turns, from the first on, that
// did not ask to stop. It starts at 0, and it stays behind from the first turn that does ask.
//
// The engine defines the layout of the picture that is tested as DEFINE_TEST. A work-group takes whole rows.
#include "storage.h"

DEFINE_TEST

// A turn is unfinished if any pixel of the test is 0.
kernel void test_for_stop(global const test_element* test, int pitch, int width, int height,
                          volatile global int* unfinished, int turn) {
    for (int y = get_global_id(1); y < height && atomic_or(unfinished, 0) == turn; y += get_global_size(1)) {
        int has_zero = 0;
        for (int x = get_local_id(0); x < width; x += get_local_size(0))
            has_zero |= test_load(PIXEL_IN(test, test, pitch, x, y), pitch) == 0;
        if (has_zero) atomic_cmpxchg(unfinished, turn, turn + 1);
    }
}

// Copies rows of `words` words, if this turn is the first that asks to stop, or the last that is allowed.
kernel void keep_if_last(global const uint* restrict in, global uint* restrict out, int words, int height,
                         global const int* unfinished, int turn, int turns) {
    if (min(*unfinished, turns - 1) != turn) return;
    for (int y = get_global_id(1); y < height; y += get_global_size(1))
        for (int x = get_local_id(0); x < words; x += get_local_size(0)) out[(size_t)y * words + x] = in[(size_t)y * words + x];
}
