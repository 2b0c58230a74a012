// This stage divides the range from `min` to `max` evenly among a table's colours, and looks up each value.

//@ format = 1
//@ about = "Gives each value a colour from a table; NaN becomes transparent"
//@ units = "none"
#include <table.h>

stage Rgba8 colormap(Image in, int x, int y,
                     Table map,     // = viridis The colour table
                     RangeMin min,  // The value that takes the first colour
                     RangeMax max   // The value that takes the last colour
) {
    const Rgba8 colour = table_colour(map.entries, map.size, min, table_scale(map.size, min, max), value_at(in, x, y));
    const Rgba8 alpha = rgba8(0.0f, 0.0f, 0.0f, alpha_at(in, x, y));
    return alpha == 0 ? 0 : colour & (alpha | 0xffffffu);
}
