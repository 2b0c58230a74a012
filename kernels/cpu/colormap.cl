//@ format = 1
//@ shape = "cpu"
//@ replaces = ["colormap"]
//@ groups = [1, "ceil(height / 36)"]
//@ group_size = [1, 1]
#include "palette.h"
#include "tile.h"

INLINE void colour_from_registers(const Palette* palette, global const float16* row, int vectors, Rgba8Target out,
                                  int out_pitch, int y) {
    for (int v = 0; v < vectors; v += 2) {
        const Colours colours = colours_of(palette, true, row[v], row[v + 1]);
        put16(out, out_pitch, 16 * v, y, without_missing(colours.first, row[v]));
        put16(out, out_pitch, 16 * v + 16, y, without_missing(colours.second, row[v + 1]));
    }
}

INLINE void colour_from_memory(const Palette* palette, global const float16* row, int vectors, Rgba8Target out,
                               int out_pitch, int y) {
    for (int start = 0; start < vectors; start += MAX_VECTORS) {
        uint16 run[MAX_VECTORS];
        const int count = min(vectors - start, MAX_VECTORS);
        for (int v = 0; v < count; ++v) run[v] = entry_of(palette, row[start + v]);
        look_up(palette, run, count);
        for (int v = 0; v < count; ++v)
            put16(out, out_pitch, 16 * (start + v), y, without_missing(run[v], row[start + v]));
    }
}

// Nothing is kept between rows, so tiles are as wide as the picture.
kernel void colormap_cpu(global const float* restrict in, int in_pitch, Rgba8Target out, int out_pitch, int width,
                         int height, global const Rgba8* restrict map, int map_size, float min, float max) {
    Palette palette;
    begin_palette(&palette, map, map_size, min, max);
    const Tile tile = my_tile(width, height);
    for (int y = tile.top; y < tile.bottom; ++y) {
        global const float16* row = (global const float16*)(in + y * in_pitch);
        if (fits_registers(map_size))
            colour_from_registers(&palette, row, tile.vectors, out, out_pitch, y);
        else
            colour_from_memory(&palette, row, tile.vectors, out, out_pitch, y);
    }
}
