// On a GPU, a work-group keeps a tile of a picture in local memory. A tile holds one channel after another, and
// includes every pixel that its readers can ask for, even beyond the picture's edge.
#pragma once
#include "edges.h"
#include "kept_channels.h"

// These define NAME_pixel, which reads from a tile, and NAME_keep, which writes to it.
#define DEFINE_TILE(name, Type, array, first_channel, channels, kept, tile_left, tile_top, width, height)    \
    typedef union { Type pixel; uint words[channels]; } name##_Words;                                        \
    INLINE local uint* name##_place(const Arguments* k, int x, int y, int channel) {                         \
        const int row = (first_channel + KEPT_BEFORE(kept, channel)) * height + y - k->top - (tile_top);     \
        return k->arrays[array] + (row * width + x - k->left - (tile_left));                                 \
    }                                                                                                        \
    INLINE Type name##_pixel(const Arguments* k, int x, int y, bool inside) {                                \
        name##_Words read;                                                                                   \
        _Pragma("unroll") for (int i = 0; i < channels; ++i)                                                 \
            read.words[i] = IS_KEPT(kept, i) ? *name##_place(k, x, y, i) : as_uint(1.0f);                    \
        return read.pixel;                                                                                   \
    }                                                                                                        \
    INLINE void name##_keep(const Arguments* k, int x, int y, Type pixel) {                                  \
        const name##_Words given = {pixel};                                                                  \
        _Pragma("unroll") for (int i = 0; i < channels; ++i)                                                 \
            if (IS_KEPT(kept, i)) *name##_place(k, x, y, i) = given.words[i];                                \
    }
