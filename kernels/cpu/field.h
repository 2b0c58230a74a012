// This header runs `cubic`, `colormap` and `average` in one pass over a tile. It uses the same code as the three
// separate kernels. The only difference is that the stages pass a few rows to each other in the cache, instead of
// whole pictures in memory.
//
//   source row --widen--> ring of 4 --blend, look up--> ring of colours --mean--> output row
#pragma once
#include "box.h"
#include "mend.h"
#include "palette.h"
#include "resample.h"

// Colours one row, and returns whether it is free of NaN. NaN is rare, so this function only detects it, and
// mend_row() deals with it afterwards.
INLINE bool colour_row(const Palette* palette, bool from_registers, const Blend* values, int vectors,
                       uint16* restrict out) {
    float16 probe = 0.0f;  // This sum becomes NaN if any value in the row is NaN.
    for (int v = 0; v < vectors; v += 2) {
        const float16 first = blend_at(values, v), second = blend_at(values, v + 1);
        if (from_registers) {
            const Colours colours = colours_of(palette, true, first, second);
            out[v] = colours.first;
            out[v + 1] = colours.second;
        } else {
            out[v] = entry_of(palette, first);
            out[v + 1] = entry_of(palette, second);
        }
        probe += first * second;
    }
    if (!from_registers) look_up(palette, out, vectors);
    return !any_lane(probe != probe);
}

// Recomputes and recolours the vectors that read a missing value. Returns whether the row is opaque.
INLINE bool mend_row(const Palette* palette, const Blend* values, Resampling job, int y, uint16* restrict out) {
    int16 missing = 0;
    for (int v = 0; v < job.vectors; ++v) {
        const float16 plain = blend_at(values, v);
        if (!any_lane(plain != plain)) continue;
        const float16 right = mended(plain, job, v, y);
        out[v] = without_missing(colours_from_memory(palette, right), right);
        missing |= right != right;
    }
    return !any_lane(missing);
}

INLINE void field_tile(global const float* in, int in_width, int in_height, int in_pitch, Rgba8Target out,
                       int out_pitch, int width, int height, float a, global const Rgba8* map, int map_size,
                       float low, float high, int radius) {
    const Tile tile = my_tile(width, height);
    if (is_empty(tile)) return;
    BoxRows rows;
    Box box = begin_box(&rows, tile, radius);
    const Resampling job = {in, in_width, in_height, in_pitch, width, height, tile.left - radius, box.vectors, a};
    Resampler resampler;
    begin_resampling(&resampler, job);
    Palette palette;
    begin_palette(&palette, map, map_size, low, high);

    for (int y = tile.top - radius; y < tile.bottom + radius; ++y) {
        const Blend values = resampled_row(&resampler, job, y);
        bool opaque = fits_registers(map_size) ? colour_row(&palette, true, &values, box.vectors, next_row(&box))
                                               : colour_row(&palette, false, &values, box.vectors, next_row(&box));
        if (!opaque) opaque = mend_row(&palette, &values, job, y, next_row(&box));
        push_row(&box, opaque, out, out_pitch, tile);
    }
}
