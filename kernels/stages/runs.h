// These functions find the connected groups of a mask that is packed into words. Bit r of word (x, band) is pixel
// (x, 32 * band + r). A run is a stretch of set bits within one word, and is known by the index of its top pixel. Only
// those pixels have parents, so the work follows the number of runs and not the number of pixels.
#pragma once
#include "union_find.h"

#define BAND_ROWS 32

typedef struct {
    global const uint* words;
    int width;
} PackedMask;

static inline uint tops_in(uint word) { return word & ~(word << 1); }

// Clears the highest set bit, and returns its number.
static inline int take_bit(uint* bits) {
    const int bit = 31 - clz(*bits);
    *bits ^= 1u << bit;
    return bit;
}

// Returns the bit at which the run that has this bit begins.
static inline int top_of_run(uint word, int bit) { return 32 - (int)clz(~word & ((1u << bit) - 1)); }

static inline int pixel_index(int width, int x, int band, int bit) { return (BAND_ROWS * band + bit) * width + x; }

static inline int run_at(PackedMask mask, int x, int band, int bit) {
    return pixel_index(mask.width, x, band, top_of_run(mask.words[band * mask.width + x], bit));
}

// Makes each run of a word its own parent.
static inline void begin_runs(PackedMask mask, global int* parents, int x, int band) {
    for (uint tops = tops_in(mask.words[band * mask.width + x]); tops != 0;) {
        const int run = pixel_index(mask.width, x, band, take_bit(&tops));
        parents[run] = run;
    }
}

// Joins the runs of a word with those that they touch in the word to its left and in the words above it.
static inline void join_runs(PackedMask mask, global int* parents, int x, int band, bool diagonals) {
    const uint own = mask.words[band * mask.width + x];
    if (own == 0) return;
    const uint left = x > 0 ? mask.words[band * mask.width + x - 1] : 0;
    // `shift` is how far below a pixel its neighbour on the left lies. A corner matters only if no edge connects the two.
    for (int shift = -diagonals; shift <= diagonals; ++shift) {
        const uint corners = own & ~left & (shift < 0 ? (left & ~own) << 1 : (left & ~own) >> 1);
        for (uint touching = shift == 0 ? tops_in(own & left) : corners; touching != 0;) {
            const int bit = take_bit(&touching);
            join_groups(parents, run_at(mask, x, band, bit), run_at(mask, x - 1, band, bit + shift));
        }
    }
    if (band == 0 || !(own & 1)) return;
    global const uint* above = mask.words + (band - 1) * mask.width;
    const bool has_above = above[x] >> 31, has_left_corner = x > 0 && above[x - 1] >> 31;
    const int first = run_at(mask, x, band, 0);
    // If the two pixels to the left are set too, they make this connection already.
    if (has_above && !(has_left_corner && left & 1)) join_groups(parents, first, run_at(mask, x, band - 1, 31));
    if (has_above || !diagonals) return;
    if (has_left_corner) join_groups(parents, first, run_at(mask, x - 1, band - 1, 31));
    if (x + 1 < mask.width && above[x + 1] >> 31) join_groups(parents, first, run_at(mask, x + 1, band - 1, 31));
}

// Follows a run's parents to its root, or to the first that is negative. No parent may change meanwhile.
static inline int last_parent(global const int* parents, int run) {
    while (run >= 0 && parents[run] != run) run = parents[run];
    return run;
}
