// On a CPU, a work-item keeps the latest rows of a picture in a window, which is a ring in local memory. Each row
// holds one channel after another. It goes beyond the picture's left and right edges as far as any reader does, so
// a read needs no check.
#pragma once
#include "edges.h"
#include "kept_channels.h"

#define NOT_INLINED static __attribute__((noinline))

typedef struct {
    local uint* memory;
    int row_offsets;  // For each y that can be read, even beyond the edge, word row_offsets + y says where its x of 0 is.
    int pitch, channels, rows;
    int left, right;            // These columns are computed,
    int held_left, held_right;  // and these are held.
    int first, next, end;       // These rows are computed.
    int scale, lead;            // At step y, the rows up to scale * y + lead are due. Both have 16 bits of fraction.
} Window;

NOT_INLINED void fill_row_offsets(local uint* memory, const Window* window, int top, int bottom) {
    for (int y = top, place = 0; y < bottom; ++y) {
        if (y > window->first && y < window->end && ++place == window->rows) place = 0;
        memory[window->row_offsets + y] = place * window->channels * window->pitch - window->held_left;
    }
}

// The host lays out the windows, and passes three tables with a record for each window. `shapes` has the offsets of
// its pixels and of its row_offsets in local memory, and its pitch, rows, scale and lead. `columns` has this strip's
// left, right, held_left and held_right. `rows` has this band's first and end, and the same for the rows that are read.
INLINE Window new_window(local uint* memory, int index, int channels, global const int* shapes,
                         global const int* columns, global const int* rows) {
    shapes += 6 * index;
    columns += 4 * index;
    rows += 4 * index;
    const Window window = {memory + shapes[0], shapes[1] - rows[2], shapes[2], channels, shapes[3],
                           columns[0], columns[1], columns[2], columns[3], rows[0], rows[0], rows[1], shapes[4], shapes[5]};
    fill_row_offsets(memory, &window, rows[2], rows[3]);
    return window;
}

// `tables` is all the local memory. A loop gets it as a restricted pointer, which tells the driver that no store of a
// pixel changes a row's offset. The driver then loads each offset once for the row.
INLINE local uint* place_in(local const int* tables, const Window* window, int x, int y, int channel) {
    return window->memory + (ptrdiff_t)channel * window->pitch + x + tables[(ptrdiff_t)window->row_offsets + y];
}

INLINE bool has_row_due(const Window* window, int y) {
    return window->next < window->end && window->next <= ((long)y * window->scale + window->lead) >> 16;
}

typedef uint4 LooseWords __attribute__((aligned(4)));

// Repeats the pixels at the picture's edges. A row has spare room for the last store to go too far.
NOT_INLINED void repeat_edges(local const int* tables, const Window* window, int y) {
    for (int channel = 0; channel < window->channels; ++channel) {
        local uint *first = place_in(tables, window, window->left, y, channel), *end = first + (window->right - window->left);
        const uint4 before = first[0], after = end[-1];
        for (int x = window->held_left - window->left; x < 0; x += 4) *(local LooseWords*)(first + x) = before;
        for (int x = 0; x < window->held_right - window->right; x += 4) *(local LooseWords*)(end + x) = after;
    }
}

INLINE void finish_rows(local const int* tables, Window* window, int end) {
    for (; window->next < end; ++window->next)
        if (window->held_left < window->left || window->held_right > window->right) repeat_edges(tables, window, window->next);
}

// These define a reader of a window, and NAME_keep, which writes to it. `Word` holds one channel of a `Type`.
#define DEFINE_WINDOW_READER(reader, Type, Word, one, index, first_channel, channels, kept)                   \
    INLINE Type reader(const Arguments* k, int x, int y, bool inside) {                                       \
        union { Type pixels; Word words[channels]; } read;                                                    \
        _Pragma("unroll") for (int i = 0; i < channels; ++i)                                                  \
            read.words[i] = IS_KEPT(kept, i) ? *(local const Word*)place_in(k->tables, &k->windows[index], x, y, first_channel + KEPT_BEFORE(kept, i)) : one; \
        return read.pixels;                                                                                   \
    }
#define DEFINE_WINDOW_WRITER(name, Type, Word, index, first_channel, channels, kept)                          \
    INLINE void name##_keep(const Arguments* k, int x, int y, Type pixels) {                                  \
        const union { Type pixels; Word words[channels]; } given = {pixels};                                  \
        local uint* row = place_in(k->tables, &k->windows[index], x, y, first_channel);                       \
        _Pragma("unroll") for (int i = 0; i < channels; ++i)                                                  \
            if (IS_KEPT(kept, i)) *(local Word*)(row + KEPT_BEFORE(kept, i) * k->windows[index].pitch) = given.words[i]; \
    }
#define DEFINE_WINDOW(name, Type, index, first_channel, channels, kept)                                       \
    DEFINE_WINDOW_READER(name##_pixel, Type, uint, as_uint(1.0f), index, first_channel, channels, kept)       \
    DEFINE_WINDOW_WRITER(name, Type, uint, index, first_channel, channels, kept)
