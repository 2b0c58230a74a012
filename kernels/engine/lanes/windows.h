// These read and write the windows of ../windows.h sixteen pixels at once.
#pragma once
#include "../windows.h"
#include "scattered.h"

// A lane that is off may ask for any place, so each is limited to the pixels that the window holds.
INLINE int16 offsets_in(const Window* window, int16 x, int16 y) {
    const int oldest = max(window->first, window->next - window->rows);
    const int16 past_start = lanes_within((y < oldest ? oldest : y) - oldest, window->next - oldest) + (oldest - window->first) % window->rows;
    const int16 row = past_start >= window->rows ? past_start - window->rows : past_start;
    x = x < window->held_left ? window->held_left : x;
    return row * (window->channels * window->pitch) + lanes_within(x - window->held_left, window->held_right - window->held_left);
}

DEFINE_WORD_GATHER(gather_from_window, local, float)

#define DEFINE_WINDOW_IN_LANES(name, Type, OnePixel, index, first_channel, channels, kept)                    \
    DEFINE_WINDOW_READER(name##_pixel, OnePixel, uint, as_uint(1.0f), index, first_channel, channels, kept)   \
    DEFINE_WINDOW_READER(name##_lanes, Type, LooseFloats, (float16)(1.0f), index, first_channel, channels, kept) \
    DEFINE_WINDOW_WRITER(name, Type, LooseFloats, index, first_channel, channels, kept)                       \
    INLINE Type name##_gather(const Arguments* k, int16 x, int16 y, bool inside) {                            \
        const Window* window = &k->windows[index];                                                            \
        const int16 offsets = offsets_in(window, x, y) * 4;                                                   \
        union { Type pixels; float16 words[channels]; } read;                                                 \
        _Pragma("unroll") for (int i = 0; i < channels; ++i)                                                  \
            read.words[i] = IS_KEPT(kept, i) ? gather_from_window(window->memory + (first_channel + KEPT_BEFORE(kept, i)) * window->pitch, offsets, ALL_LANES) : (float16)(1.0f); \
        return read.pixels;                                                                                   \
    }
