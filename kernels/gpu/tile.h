// On a GPU, a work-group is a row of work-items, each of which walks down one column of a tile.
// Neighbours read and write neighbouring pixels, and what rows share stays in registers.
#pragma once
#include "../engine/target.h"

// Kernels repeat these in their `groups` and `group_size`.
#define COLUMNS 128
#define ROWS 32
#define MAX_RADIUS 32

typedef struct {
    int x;     // this work-item's column; a tile has `radius` extra on each side
    int top;   // the first row to store
    int rows;  // to store
} Tile;

INLINE Tile my_tile(int height, int radius) {
    const int top = get_group_id(1) * ROWS;
    const Tile tile = {(int)get_group_id(0) * (COLUMNS - 2 * radius) - radius + (int)get_local_id(0), top,
                       min(ROWS, height - top)};
    return tile;
}
