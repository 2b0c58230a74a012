// On a GPU, a work-group is a row of work-items, each of which walks down one column of a tile.
// Neighbours read and write neighbouring pixels, and what rows share stays in registers.
#pragma once
#include "../engine/target.h"

// Kernels repeat this in their `groups` and `group_size`.
#define COLUMNS 128

// Left to itself, NVIDIA's compiler unrolls these loops, which costs `field` a dozen registers or more.
#define ROLLED _Pragma("unroll 1")

typedef struct {
    int x;     // this work-item's column; a tile has `radius` extra on each side
    int top;   // the first row to store
    int rows;  // to store
} Tile;

// A slice of a launch numbers its groups from 0, so `origin` says how many rows of them came before.
INLINE Tile my_tile(int height, int rows, int origin, int radius) {
    const int top = (origin + (int)get_group_id(1)) * rows;
    const Tile tile = {(int)get_group_id(0) * (COLUMNS - 2 * radius) - radius + (int)get_local_id(0), top,
                       min(rows, height - top)};
    return tile;
}
