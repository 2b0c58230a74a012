// This kernel replaces `colormap` on a CPU. It looks up 32 values at a time with palette.h.

//@ format = 1
//@ shape = "cpu"
//@ replaces = ["colormap"]
//@ groups = [1, "ceil(height / 36)"]
//@ group_size = [1, 1]
#include "palette.h"
#include "tile.h"

INLINE void colour_tile(const Palette* palette, bool from_registers, global const float* in, int in_pitch,
                        Rgba8Target out, int out_pitch, Tile tile) {
    for (int y = tile.top; y < tile.bottom; ++y) {
        global const float16* row = (global const float16*)(in + y * in_pitch);
        for (int v = 0; v < tile.vectors; v += 2) {
            const Colours colours = colours_of(palette, from_registers, row[v], row[v + 1]);
            put16(out, out_pitch, 16 * v, y, without_missing(colours.first, row[v]));
            put16(out, out_pitch, 16 * v + 16, y, without_missing(colours.second, row[v + 1]));
        }
    }
}

// No row depends on another, so nothing needs to stay in the cache, and tiles are as wide as the picture.
kernel void colormap_cpu(global const float* restrict in, int in_pitch, Rgba8Target out, int out_pitch, int width,
                         int height, global const Rgba8* restrict map, int map_size, float min, float max) {
    Palette palette;
    begin_palette(&palette, map, map_size, min, max);
    if (fits_registers(map_size))
        colour_tile(&palette, true, in, in_pitch, out, out_pitch, my_tile(width, height));
    else
        colour_tile(&palette, false, in, in_pitch, out, out_pitch, my_tile(width, height));
}
