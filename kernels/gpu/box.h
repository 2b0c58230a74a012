// This header computes `average` on 8-bit colour, with each work-item going down one column. Work-items exchange
// their parts of each row through local memory. Two lines of that memory are used alternately, so one barrier for
// each row is enough.
//
// Before including this file, define the type Source and two functions:
// - `Rgba8 colour_of(Source*, int row)` returns a pixel of this work-item's column. Rows are requested in order,
//   and row 0 is `radius` rows above the tile.
// - `uint alpha_in(Source*, int row)` returns a pixel's alpha, since each result keeps its own. Rows are
//   requested in any order, but only next to transparency.
#pragma once
#include "tile.h"

INLINE uint4 weighted(Rgba8 c) {
    const uint alpha = c >> 24;
    return (uint4)((c & 255) * alpha, (c >> 8 & 255) * alpha, (c >> 16 & 255) * alpha, alpha);
}

INLINE Rgba8 mean_of(uint4 sums) {
    const uint3 mean = convert_uint3(convert_float3(sums.xyz) / (float)max(sums.w, 1u) + 0.5f);
    return mean.x | mean.y << 8 | mean.z << 16 | 0xff000000u;
}

INLINE Rgba8 with_alpha(Rgba8 colour, uint alpha) {
    return alpha == 0 ? 0 : (colour & 0xffffffu) | alpha << 24;
}

// Divides by nine, and rounds to the nearest. The result is exact for sums up to 9 * 255.
INLINE uint ninth(uint sum) {
    return mad24(sum, 7282u, 4u * 7282u) >> 16;
}

// A Triple holds three neighbouring pixels of a row, and their sums. The 16-bit halves of sums.x are red and blue,
// and those of sums.y are green and alpha.
typedef struct {
    uint3 colours;
    uint2 sums;
} Triple;

INLINE uint4 weighted_triple(Triple t) {
    return weighted(t.colours.x) + weighted(t.colours.y) + weighted(t.colours.z);
}

INLINE Rgba8 mean_of_nine(Triple above, Triple level, Triple below, bool* opaque) {
    const uint2 sums = above.sums + level.sums + below.sums;
    if (sums.y >> 16 != 9 * 255) {
        *opaque = false;
        const Rgba8 mean = mean_of(weighted_triple(above) + weighted_triple(level) + weighted_triple(below));
        return with_alpha(mean, level.colours.y >> 24);
    }
    return ninth(sums.x & 0xffff) | ninth(sums.y & 0xffff) << 8 | ninth(sums.x >> 16) << 16 | 0xff000000u;
}

// This is the fast path for the usual radius of 1. Work-items exchange only packed colours, and the 3x3 window
// stays in registers.
INLINE bool narrow_box(Source source, Tile tile, bool stores, local Rgba8* lines, Rgba8Target out, int pitch) {
    const int me = get_local_id(0);
    Triple above = {(uint3)(0), (uint2)(0)}, level = above;
    bool opaque = true;
    ROLLED for (int row = 0; row < tile.rows + 2; ++row) {
        local Rgba8* line = lines + (row & 1) * COLUMNS;
        const Rgba8 mine = line[me] = colour_of(&source, row);
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint3 colours = (uint3)(line[max(me - 1, 0)], mine, line[min(me + 1, COLUMNS - 1)]);
        const uint3 even = colours & 0x00ff00ffu, odd = colours >> 8 & 0x00ff00ffu;
        const Triple below = {colours, (uint2)(even.x + even.y + even.z, odd.x + odd.y + odd.z)};
        if (stores && row >= 2) put(out, pitch, tile.x, tile.top + row - 2, mean_of_nine(above, level, below, &opaque));
        above = level;
        level = below;
    }
    return opaque;
}

// This is the general path, for any radius. It keeps a running sum down the column. A second copy of the source
// trails behind by the window's height, and recomputes each row that leaves the window. That is cheaper than
// storing the rows.
INLINE bool wide_box(Source source, Tile tile, bool stores, int radius, local uint4* lines, Rgba8Target out,
                     int pitch) {
    const int me = get_local_id(0), side = 2 * radius + 1;
    Source trailing = source;
    uint4 column = 0;
    bool opaque = true;
    ROLLED for (int row = 0; row < side - 1; ++row) column += weighted(colour_of(&source, row));
    ROLLED for (int row = 0; row < tile.rows; ++row) {
        local uint4* line = lines + (row & 1) * COLUMNS;
        column += weighted(colour_of(&source, row + side - 1));
        line[me] = column;
        column -= weighted(colour_of(&trailing, row));
        barrier(CLK_LOCAL_MEM_FENCE);
        if (stores) {
            uint4 sums = 0;
            ROLLED for (int i = me - radius; i <= me + radius; ++i) sums += line[i];
            Rgba8 mean = mean_of(sums);
            if (sums.w != 255 * side * side) {
                opaque = false;
                mean = with_alpha(mean, alpha_in(&source, row + radius));
            }
            put(out, pitch, tile.x, tile.top + row, mean);
        }
    }
    return opaque;
}

// Returns whether this work-item stores any results. Those at the sides of a tile only supply pixels to their
// neighbours.
INLINE bool has_results(Tile tile, int radius, int width) {
    const int me = get_local_id(0);
    return me >= radius && me < COLUMNS - radius && tile.x < width;
}

// Blurs one tile. `lines` must have 2 * COLUMNS elements. Returns whether every pixel that contributed to this
// work-item's results was opaque.
INLINE bool box(Source source, Tile tile, int radius, local uint4* lines, Rgba8Target out, int pitch, int width) {
    const bool stores = has_results(tile, radius, width);
    bool opaque = true;
    if (radius == 0) {
        ROLLED for (int row = 0; stores && row < tile.rows; ++row) {
            const Rgba8 colour = colour_of(&source, row);
            put(out, pitch, tile.x, tile.top + row, colour);
            opaque &= colour >= 0xff000000u;
        }
    } else if (radius == 1) {
        opaque = narrow_box(source, tile, stores, (local Rgba8*)lines, out, pitch);
    } else {
        opaque = wide_box(source, tile, stores, radius, lines, out, pitch);
    }
    return opaque;
}
