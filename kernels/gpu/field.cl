// This kernel replaces `cubic`, `colormap` and `average` together on a GPU. Each work-item resamples and colours
// its own column as the blur asks for it, so the kernel reads only the source and writes only the result. If a tile
// turns out to read a missing value, it is computed again with the slow code in mend.h.

//@ format = 1
//@ shape = "gpu"
//@ replaces = ["cubic", "colormap", "average"]
//@ rows = "max(rows, 2 * radius)"
//@ groups = ["ceil(width / (128 - 2 * radius))", "ceil(height / rows)"]
//@ group_size = [128, 1]
#include "mend.h"
#include "resample.h"
#include <table.h>

typedef struct {
    Resampler resampler;
    global const Rgba8* map;
    int map_size;
    float low, scale, a;
    // This selects the slow path. The compiler knows its value at each call, so it compiles each path separately.
    bool mends;
    Grid grid;
    local const Spot* across;
} Source;

INLINE Rgba8 colour_of(Source* s, int row) {
    const float value =
        s->mends ? mended(s->grid, s->across, &s->resampler.down[row].spot, s->a) : resampled(&s->resampler, row);
    return table_colour(s->map, s->map_size, s->low, s->scale, value);
}

INLINE uint alpha_in(Source* s, int row) {
    return s->mends ? colour_of(s, row) >> 24 : 255;
}

#include "box.h"

kernel void field_gpu(global const float* restrict in, int in_width, int in_height, int in_pitch, Rgba8Target out,
                      int out_pitch, int width, int height, float a, global const Rgba8* restrict map,
                      int map_size, float min, float max, int radius, int rows, int origin) {
    local Place down[COLUMNS];
    local Spot across[COLUMNS];
    local uint4 lines[2 * COLUMNS];
    local int reads_a_gap;
    if (get_local_id(0) == 0) reads_a_gap = 0;
    const Tile tile = my_tile(height, rows, origin, radius);
    Source source = {begin_resampling(in, in_width, in_height, in_pitch, width, height, a, tile.x, tile.top - radius,
                                      tile.rows + 2 * radius, down),
                     map, map_size, min, table_scale(map_size, min, max), a,
                     false, {in, in_width, in_height, in_pitch}, across + get_local_id(0)};
    across[get_local_id(0)] = source.resampler.across.spot;
    const bool opaque = box(source, tile, radius, lines, out, out_pitch, width);
    // The second test is redundant. But unless one test obviously differs between work-items, PoCL 6 fails to
    // detect missing values here.
    if (!opaque & (tile.x < width)) atomic_or(&reads_a_gap, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!reads_a_gap) return;
    source.mends = true;
    wide_box(source, tile, has_results(tile, radius, width), radius, lines, out, out_pitch);
}
