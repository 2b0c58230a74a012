// On a CPU, a work-item keeps the latest rows of a picture in a window, which is a ring in local memory. Each row
// holds one channel after another. It goes beyond the picture's left and right edges as far as any reader does, so
// a read needs no check.
#pragma once
#include "edges.h"

#define NOT_INLINED static __attribute__((noinline))

typedef struct {
    local uint* memory;
    int pitch, channels, rows;
    int left, right;            // These columns are computed,
    int held_left, held_right;  // and these are held.
    int first, next, end;       // These rows are computed.
    int base;                   // This row was or is in the ring's first place.
    int scale, lead;            // At step y, the rows up to scale * y + lead are due. Both have 16 bits of fraction.
} Window;

// The host lays out the windows, and passes three tables with a record for each window. `shapes` has its offset in
// local memory, its pitch, its rows, its scale and its lead. `columns` has this strip's left, right, held_left and
// held_right. `rows` has this band's first and end.
INLINE Window new_window(local uint* memory, int index, int channels, global const int* shapes,
                         global const int* columns, global const int* rows) {
    shapes += 5 * index;
    columns += 4 * index;
    rows += 2 * index;
    return (Window){memory + shapes[0], shapes[1], channels, shapes[2], columns[0], columns[1], columns[2],
                    columns[3], rows[0], rows[0], rows[1], rows[0], shapes[3], shapes[4]};
}

// Returns where a pixel's channel is. Rows that are held lie less than two turns of the ring past its base.
INLINE local uint* place_in(const Window* window, int x, int y, int channel) {
    const int past_base = y - window->base, row = past_base >= window->rows ? past_base - window->rows : past_base;
    return window->memory + ((ptrdiff_t)((row * window->channels + channel) * window->pitch - window->held_left) + x);
}

INLINE bool begin_due_row(Window* window, int y) {
    if (window->next >= window->end || window->next > ((long)y * window->scale + window->lead) >> 16) return false;
    if (window->next - window->base == 2 * window->rows) window->base += window->rows;
    return true;
}

typedef uint4 LooseWords __attribute__((aligned(4)));

// Repeats the pixels at the picture's edges. A row has spare room for the last store to go too far.
NOT_INLINED void repeat_edges(const Window* window) {
    for (int channel = 0; channel < window->channels; ++channel) {
        local uint *first = place_in(window, window->left, window->next, channel), *end = first + (window->right - window->left);
        const uint4 before = first[0], after = end[-1];
        for (int x = window->held_left - window->left; x < 0; x += 4) *(local LooseWords*)(first + x) = before;
        for (int x = 0; x < window->held_right - window->right; x += 4) *(local LooseWords*)(end + x) = after;
    }
}

INLINE void finish_row(Window* window) {
    if (window->held_left < window->left || window->held_right > window->right) repeat_edges(window);
    ++window->next;
}

// These define a reader of a window, and NAME_keep, which writes to it. `Word` holds one channel of a `Type`.
#define DEFINE_WINDOW_READER(reader, name, Type, Word, index, first_channel, channels)                        \
    INLINE Type reader(const Arguments* k, int x, int y, bool inside) {                                       \
        union { Type pixels; Word words[channels]; } read;                                                    \
        y = nearest(y, k->name##_height);                                                                     \
        _Pragma("unroll") for (int i = 0; i < channels; ++i)                                                  \
            read.words[i] = *(local const Word*)place_in(&k->windows[index], x, y, first_channel + i);        \
        return read.pixels;                                                                                   \
    }
#define DEFINE_WINDOW_WRITER(name, Type, Word, index, first_channel, channels)                                \
    INLINE void name##_keep(const Arguments* k, int x, int y, Type pixels) {                                  \
        const union { Type pixels; Word words[channels]; } given = {pixels};                                  \
        _Pragma("unroll") for (int i = 0; i < channels; ++i)                                                  \
            *(local Word*)place_in(&k->windows[index], x, y, first_channel + i) = given.words[i];             \
    }
#define DEFINE_WINDOW(name, Type, index, first_channel, channels)                                             \
    DEFINE_WINDOW_READER(name##_pixel, name, Type, uint, index, first_channel, channels)                      \
    DEFINE_WINDOW_WRITER(name, Type, uint, index, first_channel, channels)
