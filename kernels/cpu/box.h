// This header computes `average` on 8-bit colour, one row at a time. Each pixel keeps its own alpha.
//
// For each row, the caller writes the tile's pixels, with `radius` extra on each side, into the array that
// next_row() returns. It then calls push_row(), which stores a row of results once it has enough input rows.
#pragma once
#include "simd.h"
#include "tile.h"

// BoxRows holds the working rows of the blur.
typedef struct {
    // This ring buffer holds the last 2 * radius + 1 rows, and the row that has just left the window.
    uint16 ring[2 * MAX_RADIUS + 2][MAX_VECTORS];
    // For each channel, these are the sums down each column of the window, with colour weighted by alpha.
    uint16 columns[4][MAX_VECTORS];
    // For each channel, these are the prefix sums of `columns` along the row.
    uint16 running[4][MAX_VECTORS + 1];
} BoxRows;

// A Box tracks the blur's progress down a tile.
typedef struct {
    BoxRows* rows;
    int radius;
    int vectors;      // An input row is this many vectors wide.
    int slot;         // The next row goes in this slot of the ring.
    int pushed;       // This many rows have been pushed so far.
    int opaque_rows;  // This many of the most recent rows are fully opaque.
    bool summed;      // If true, `columns` holds the sums for the previous row's window.
} Box;

INLINE Box begin_box(BoxRows* rows, Tile tile, int radius) {
    const Box box = {rows, radius, vectors_for(16 * tile.vectors + 2 * radius), 0, 0, 0, false};
    return box;
}

INLINE uint16* next_row(const Box* box) {
    return box->rows->ring[box->slot];
}

INLINE const uint16* earlier_row(const Box* box, int age) {
    const int slot = box->slot - age;
    return box->rows->ring[slot < 0 ? slot + 2 * box->radius + 2 : slot];
}

// This is the fast path for the usual case, an opaque 3x3 window. Green and alpha are summed in the two 16-bit
// halves of a lane. Whole pixels are also summed as plain integers, letting the channels carry into each other.
// Subtracting the first sum from the second leaves the sums of red and blue.
INLINE void mean_of_nine(const Box* box, Rgba8Target out, int pitch, Tile tile, int y) {
    const uint16 *above = earlier_row(box, 2), *level = earlier_row(box, 1), *below = earlier_row(box, 0);
    uint16 whole = above[0] + level[0] + below[0];
    uint16 odd = odd_bytes(above[0]) + odd_bytes(level[0]) + odd_bytes(below[0]);
    for (int v = 1; v <= tile.vectors; ++v) {
        const uint16 next_whole = above[v] + level[v] + below[v];
        const uint16 next_odd = odd_bytes(above[v]) + odd_bytes(level[v]) + odd_bytes(below[v]);
        const uint16 odd_sum = odd + SLIDE(odd, next_odd, 1) + SLIDE(odd, next_odd, 2);
        const uint16 even_sum = whole + SLIDE(whole, next_whole, 1) + SLIDE(whole, next_whole, 2) - (odd_sum << 8);
        put16(out, pitch, tile.left + 16 * (v - 1), y, ninths(even_sum) | ninths(odd_sum) << 8);
        whole = next_whole;
        odd = next_odd;
    }
}

// Adds a row to the column sums, or subtracts it.
INLINE void add_row(const Box* box, const uint16* row, bool subtract) {
    for (int v = 0; v < box->vectors; ++v) {
        const uint16 alpha = row[v] >> 24;
#pragma unroll
        for (int c = 0; c < 4; ++c) {
            const uint16 weighted = c == 3 ? alpha : (row[v] >> 8 * c & 255u) * alpha;
            box->rows->columns[c][v] += subtract ? -weighted : weighted;
        }
    }
}

INLINE uint16 running_sum(uint16 v) {
    const uint16 zero = 0;
    v += SLIDE(zero, v, 15);
    v += SLIDE(zero, v, 14);
    v += SLIDE(zero, v, 12);
    return v + SLIDE(zero, v, 8);
}

// This is the general path, for any radius and any alpha. A window's sum is the difference of two prefix sums, so
// the cost does not grow with the radius. The prefix sums may wrap, but their differences are still right.
INLINE void mean_of_square(Box* box, Rgba8Target out, int pitch, Tile tile, int y) {
    const int side = 2 * box->radius + 1;
    if (box->summed) {
        add_row(box, earlier_row(box, 0), false);
        add_row(box, earlier_row(box, side), true);
    } else {
        for (int c = 0; c < 4; ++c)
            for (int v = 0; v < box->vectors; ++v) box->rows->columns[c][v] = 0;
        for (int age = 0; age < side; ++age) add_row(box, earlier_row(box, age), false);
    }
    for (int c = 0; c < 4; ++c) {
        uint16 before = box->rows->running[c][0] = 0;
        for (int v = 0; v < box->vectors; ++v) {
            const uint16 within = running_sum(box->rows->columns[c][v]);
            box->rows->running[c][v + 1] = before + within;
            before += within.sf;
        }
    }
    const LooseUint16* middle = (const LooseUint16*)((const uint*)earlier_row(box, box->radius) + box->radius);
    for (int v = 0; v < tile.vectors; ++v) {
        float16 sums[4];
#pragma unroll
        for (int c = 0; c < 4; ++c) {
            const uint* before = (const uint*)box->rows->running[c] + 15;
            const uint16 sum = ((const LooseUint16*)(before + side))[v] - ((const LooseUint16*)before)[v];
            sums[c] = convert_float16(as_int16(sum));
        }
        const float16 per_alpha = 1.0f / (sums[3] > 1.0f ? sums[3] : 1.0f);
        const uint16 alpha = middle[v] & 0xff000000u;
        uint16 colours = alpha;
#pragma unroll
        for (int c = 0; c < 3; ++c) colours |= as_uint16(convert_int16(sums[c] * per_alpha + 0.5f)) << 8 * c;
        put16(out, pitch, tile.left + 16 * v, y, alpha == 0 ? 0u : colours);
    }
}

INLINE void push_row(Box* box, bool opaque, Rgba8Target out, int pitch, Tile tile) {
    box->opaque_rows = opaque ? box->opaque_rows + 1 : 0;
    const int y = tile.top + box->pushed++ - 2 * box->radius;
    if (box->radius == 0) {
        for (int v = 0; v < tile.vectors; ++v) put16(out, pitch, tile.left + 16 * v, y, next_row(box)[v]);
    } else if (y >= tile.top) {
        const bool usual = box->radius == 1 && box->opaque_rows >= 3;
        if (usual)
            mean_of_nine(box, out, pitch, tile, y);
        else
            mean_of_square(box, out, pitch, tile, y);
        box->summed = !usual;
    }
    box->slot = box->slot == 2 * box->radius + 1 ? 0 : box->slot + 1;
}
