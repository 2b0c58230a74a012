// This kernel replaces `average` for 8-bit colour on a CPU. It loads rows, and box.h computes the means.

//@ format = 1
//@ shape = "cpu"
//@ replaces = ["average"]
//@ groups = ["ceil(width / 480)", "ceil(height / (68 + 4 * radius))"]
//@ group_size = [1, 1]
#include "box.h"

// Copies one row's pixels from column `left` on, and repeats the edge pixels beyond the picture. Returns whether
// all of them are opaque.
INLINE bool load_row(global const Rgba8* in, int pitch, int width, int left, int vectors, uint16* restrict out) {
    uint16 common = ~0u;
    for (int v = 0; v < vectors; ++v) {
        const int x = left + 16 * v;
        will_need(in + pitch + x);
        if (x >= 0 && x + 16 <= width) {
            out[v] = *(global const LooseUint16*)(in + x);
        } else {
            const int first = clamp(x, 0, width - 1);
            out[v] = as_uint16(pick((global const float*)in + first, clamp(x + LANES, 0, width - 1) - first));
        }
        common &= out[v];
    }
    return !any_lane(common < 0xff000000u);
}

kernel void average_cpu(global const Rgba8* restrict in, int in_pitch, Rgba8Target out, int out_pitch, int width,
                        int height, int radius) {
    const Tile tile = my_tile(width, height);
    if (is_empty(tile)) return;
    BoxRows rows;
    Box box = begin_box(&rows, tile, radius);
    for (int y = tile.top - radius; y < tile.bottom + radius; ++y) {
        global const Rgba8* row = in + clamp(y, 0, height - 1) * in_pitch;
        const bool opaque = load_row(row, in_pitch, width, tile.left - radius, box.vectors, next_row(&box));
        push_row(&box, opaque, out, out_pitch, tile);
    }
}
