//@ format = 1
//@ shape = "gpu"
//@ replaces = ["cubic", "colormap", "average"]
//@ rows = "max(rows, 2 * radius)"
//@ groups = ["ceil(width / (128 - 2 * radius))", "ceil(height / rows)"]
//@ group_size = [128, 1]
// Each work-item resamples and colours its own column on the way into the mean, so the source is all
// that is read and the result is all that is written.
#include "resample.h"
#include <table.h>

typedef struct {
    Resampler resampler;
    global const Rgba8* map;
    int map_size;
    float low, scale;
} Source;

INLINE Rgba8 colour_of(Source* s, int row) {
    return table_colour(s->map, s->map_size, s->low, s->scale, resampled(&s->resampler, row));
}

#include "box.h"

kernel void field_gpu(global const float* restrict in, int in_width, int in_height, int in_pitch, Rgba8Target out,
                      int out_pitch, int width, int height, float a, global const Rgba8* restrict map,
                      int map_size, float min, float max, int radius, int rows, int origin) {
    local Place down[COLUMNS];
    local uint4 lines[2 * COLUMNS];
    const Tile tile = my_tile(height, rows, origin, radius);
    const Source source = {begin_resampling(in, in_width, in_height, in_pitch, width, height, a, tile.x,
                                            tile.top - radius, tile.rows + 2 * radius, down),
                           map, map_size, min, table_scale(map_size, min, max)};
    box(source, tile, radius, lines, out, out_pitch, width);
}
