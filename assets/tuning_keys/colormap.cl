// The code of <colormap.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
#include <table.h>
stage Rgba8 colormap(Image in, int x, int y,
                     Table map,     // = viridis The colour table
                     RangeMin min,  // The value that takes the first colour
                     RangeMax max   // The value that takes the last colour
) {
    return table_colour(map.entries, map.size, min, table_scale(map.size, min, max), value_at(in, x, y));
}
