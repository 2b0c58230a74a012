// This kernel replaces `average` for 8-bit colour on a GPU. It reads pixels, and box.h computes the means.

//@ format = 1
//@ shape = "gpu"
//@ replaces = ["average"]
//@ rows = "max(rows, 2 * radius)"
//@ groups = ["ceil(width / (128 - 2 * radius))", "ceil(height / rows)"]
//@ group_size = [128, 1]
#include "tile.h"

typedef struct {
    global const Rgba8* column;
    int pitch, top, height;
} Source;

INLINE Rgba8 colour_of(Source* s, int row) {
    return s->column[clamp(s->top + row, 0, s->height - 1) * s->pitch];
}

INLINE uint alpha_in(Source* s, int row) {
    return colour_of(s, row) >> 24;
}

#include "box.h"

kernel void average_gpu(global const Rgba8* restrict in, int in_pitch, Rgba8Target out, int out_pitch, int width,
                        int height, int radius, int rows, int origin) {
    local uint4 lines[2 * COLUMNS];
    const Tile tile = my_tile(height, rows, origin, radius);
    const Source source = {in + clamp(tile.x, 0, width - 1), in_pitch, tile.top - radius, height};
    box(source, tile, radius, lines, out, out_pitch, width);
}
