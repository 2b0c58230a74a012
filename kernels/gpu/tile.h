// This header divides a picture into tiles for a GPU. A work-group is a row of work-items, and each of them goes
// down one column of the tile. Neighbouring work-items read and write neighbouring pixels, and values that
// successive rows share stay in registers.
#pragma once
#include "../engine/target.h"

// The kernels' `groups` and `group_size` lines must use the same number.
#define COLUMNS 128

// ROLLED stops a loop from being unrolled. NVIDIA's compiler would otherwise unroll these loops, and the kernel in
// field.cl would need at least a dozen more registers.
#define ROLLED _Pragma("unroll 1")

// A Tile describes the column of pixels that one work-item computes.
typedef struct {
    int x;     // This is the work-item's column. A tile has `radius` extra columns on each side.
    int top;   // This is the first row to store.
    int rows;  // This is the number of rows to store.
} Tile;

// A long launch may be run in slices, and each slice numbers its work-groups from 0. `origin` is the number of rows
// of work-groups in the earlier slices.
INLINE Tile my_tile(int height, int rows, int origin, int radius) {
    const int top = (origin + (int)get_group_id(1)) * rows;
    const Tile tile = {(int)get_group_id(0) * (COLUMNS - 2 * radius) - radius + (int)get_local_id(0), top,
                       min(rows, height - top)};
    return tile;
}
