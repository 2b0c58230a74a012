// This header divides a picture into tiles for a CPU. One work-item computes a whole tile, a row at a time, in
// vectors of 16 pixels. Tiles are narrow enough that the rows passed between stages stay in the first-level cache.
#pragma once

// A kernel that keeps rows must ask for ceil(width / MAX_TILE_WIDTH) work-groups across, in its `groups` line.
#define MAX_TILE_WIDTH 480
#define MAX_RADIUS 32
#define MAX_VECTORS ((MAX_TILE_WIDTH + 2 * MAX_RADIUS) / 16)

// A Tile is the part of the picture that one work-item computes.
typedef struct {
    int left, top, bottom;
    int vectors;  // This is the tile's width in vectors. It is even, since rows are padded to 32 pixels.
} Tile;

INLINE int vectors_for(int pixels) {
    return (pixels + 31) / 32 * 2;
}

INLINE Tile my_tile(int width, int height) {
    const int across = 16 * vectors_for((width + get_num_groups(0) - 1) / get_num_groups(0));
    const int down = (height + get_num_groups(1) - 1) / get_num_groups(1);
    const int left = get_group_id(0) * across, top = get_group_id(1) * down;
    const Tile tile = {left, top, min(top + down, height), vectors_for(min(across, width - left))};
    return tile;
}

// Tile sizes are rounded up, so the last tiles may have no pixels left.
INLINE bool is_empty(Tile tile) {
    return tile.vectors <= 0 || tile.top >= tile.bottom;
}
