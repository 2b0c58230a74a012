// This header computes `median` for one channel, from a tile in local memory. Colour is filtered one channel at a
// time. A work-item therefore holds only a quarter as many values as the pixel stage does, and they never spill
// from registers into memory.
#pragma once
#include "../engine/pixels.h"

// The kernels' `groups` and `group_size` lines must match ACROSS and DOWN.
#define ACROSS 32
#define DOWN 4
#define MAX_RADIUS 7
#define PITCH (ACROSS + 2 * MAX_RADIUS)
#define TILE_KEYS (PITCH * (DOWN + 2 * MAX_RADIUS))

// A key is an integer that sorts in the same order as the float it comes from. NaN gets the largest key.
#define MISSING UINT_MAX
#define SIGN 0x80000000u

INLINE uint key_of(float v) {
    return v != v ? MISSING : as_uint(v) & SIGN ? ~as_uint(v) : as_uint(v) | SIGN;
}

INLINE float value_of(uint key) {
    return as_float(key & SIGN ? key & ~SIGN : ~key);
}

INLINE void order(uint* low, uint* high) {
    const uint a = *low, b = *high;
    *low = min(a, b);
    *high = max(a, b);
}

// Defines a function that finds the median by forgetful selection, as kernels/stages/median.cl does. The side must
// be a constant, so that the keys stay in registers.
#define BY_FORGETTING(name, side)                                                               \
    INLINE uint name(local const uint* corner) {                                                \
        enum { COUNT = side * side, LAST = COUNT / 2 + 1 };                                     \
        uint kept[LAST + 1], greatest = 0;                                                      \
        _Pragma("unroll") for (int n = 0; n < LAST; ++n) kept[n] = corner[n / side * PITCH + n % side]; \
        _Pragma("unroll") for (int n = LAST; n < COUNT; ++n) {                                  \
            kept[LAST] = corner[n / side * PITCH + n % side];                                   \
            _Pragma("unroll") for (int i = 1; i <= LAST; ++i)                                   \
                if (i > n - LAST) order(&kept[n - LAST], &kept[i]);                             \
            _Pragma("unroll") for (int i = 1; i < LAST; ++i)                                    \
                if (i > n - LAST) order(&kept[i], &kept[LAST]);                                 \
            greatest = max(greatest, kept[LAST]);                                               \
        }                                                                                       \
        return greatest == MISSING ? MISSING : kept[LAST - 1];                                  \
    }
BY_FORGETTING(middle_of_9, 3)
BY_FORGETTING(middle_of_25, 5)

// Finds the median of a larger window, one bit at a time from the top. The median is the greatest key that has no
// more than half of the keys below it.
INLINE uint middle_by_bits(local const uint* corner, int side) {
    uint middle = 0, greatest = 0;
    for (uint bit = SIGN; bit != 0; bit >>= 1) {
        int below = 0;
        for (int j = 0; j < side; ++j) {
            for (int i = 0; i < side; ++i) {
                below += corner[j * PITCH + i] < (middle | bit);
                greatest = max(greatest, corner[j * PITCH + i]);
            }
        }
        if (below <= side * side / 2) middle |= bit;
    }
    return greatest == MISSING ? MISSING : middle;
}

// Returns the median of one channel around (x, y). `channels` is 1 or 4. Every work-item in the group must call
// this function.
INLINE float median_of(global const float* in, int channels, int channel, int pitch, int width, int height, int x,
                       int y, int radius, local uint* tile) {
    const int column = get_local_id(0), row = get_local_id(1);
    local uint* corner = tile + row * PITCH + column;
    barrier(CLK_LOCAL_MEM_FENCE);  // Others may still be reading the previous channel's keys.
    for (int j = 0; row + j < DOWN + 2 * radius; j += DOWN) {
        for (int i = 0; column + i < ACROSS + 2 * radius; i += ACROSS) {
            const int at = clamp(y + j - radius, 0, height - 1) * pitch + clamp(x + i - radius, 0, width - 1);
            global const float* pixel = in + (long)at * channels;
            corner[j * PITCH + i] = key_of(channel < channels - 1 ? pixel[channel] * pixel[3] : pixel[channel]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return value_of(radius == 1   ? middle_of_9(corner)
                    : radius == 2 ? middle_of_25(corner)
                                  : middle_by_bits(corner, 2 * radius + 1));
}
