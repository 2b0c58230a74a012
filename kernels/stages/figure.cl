// This stage draws a picture on white paper, with a colour bar, axes and a scale bar. The engine lays the figure
// out and draws all that is black, so the function only has to fill the picture and the bar with colour.
//
// If a `colormap` coloured the input, the engine passes that stage's values as `in`, and its table and limits.

//@ format = 1
//@ about = "Frames a grid or a picture for print, with a labelled colour bar, axes and a scale bar"
//@ size = ["width", "height"]
//@ units = "none"
#include <table.h>

// Returns the ends of the part of the picture that one pixel of the figure shows, along one axis. A picture that
// is enlarged three times or more gives its nearest pixel, so that its squares stay sharp.
float2 shown_part(int pixel, int pixels, int samples) {
    const float step = (float)samples / pixels, nearest = floor((pixel + 0.5f) * step);
    return 3 * samples <= pixels ? (float2)(nearest, nearest + 1.0f) : (float2)(pixel, pixel + 1) * step;
}

// Returns the mean colour of a part of the picture, multiplied by alpha. Colours are averaged rather than values,
// because the mean of two angles on a cyclic map can be opposite to both.
float4 mean_colour(Image picture, float2 across, float2 down, Table map, float low, float high) {
    const float scale = table_scale(map.size, low, high);
    float4 sum = 0.0f;
    for (int y = (int)down.x; y < down.y; ++y) {
        float4 row = 0.0f;
        for (int x = (int)across.x; x < across.y; ++x) {
            const Rgba8 colour = picture.channels > 1
                                     ? rgba8_at(picture, x, y)
                                     : table_colour(map.entries, map.size, low, scale, value_at(picture, x, y));
            const float covered = fmin(x + 1.0f, across.y) - fmax((float)x, across.x);
            row += covered * premultiply_float4(float4_from_Rgba8(colour));
        }
        sum += (fmin(y + 1.0f, down.y) - fmax((float)y, down.x)) * row;
    }
    return sum / ((across.y - across.x) * (down.y - down.x));
}

stage Rgba8 figure(Image in,
                   Image picture,  // = in
                   int x, int y,
                   Text title,        // Above the picture
                   Figure bar,        // = on A colour bar beside the picture
                   Table map,         // = viridis The colour table
                   RangeMin min,      // The value that takes the first colour
                   RangeMax max,      // The value that takes the last colour
                   Text label,        // What the values are, such as Height
                   Text unit,         // The unit of the values, such as m
                   bool axes,         // = on A frame with numbers along two sides
                   bool scale_bar,    // = off A bar of a round length under the picture
                   float pixel_size,  // = 0 The side of a pixel of the input; 0 if it is not known
                   Text length_unit,  // The unit of pixel_size, such as µm
                   Text x_label,      // = x The name of the x axis
                   Text y_label,      // = y The name of the y axis
                   float2 origin,     // = (0, 0) The coordinates at which the axes start
                   int y_axis,        // = down [down, up] The way that y grows; the picture is never flipped
                   float text_size    // = 1 [0.5, 3] Scales the text and the lines
) {
    const bool is_beside = y >= bar.top && y < bar.bottom && x >= bar.left;
    if (is_beside && x < bar.right) {
        const float4 colour = mean_colour(picture, shown_part(x - bar.left, bar.right - bar.left, picture.width),
                                          shown_part(y - bar.top, bar.bottom - bar.top, picture.height), map, min, max);
        // Missing values are hatched, because any plain colour could be one of the table's.
        const float behind = (1.0f - colour.w) * ((x + y) % (7 * bar.line) < bar.line ? 0.6f : 1.0f);
        return rgba8(colour.x + behind, colour.y + behind, colour.z + behind, 1.0f);
    }
    if (x >= bar.bar_left && x < bar.bar_right && y >= bar.bar_top && y < bar.bar_bottom) {
        const float share = (bar.bar_bottom - y - 0.5f) / (bar.bar_bottom - bar.bar_top);
        return table_colour(map.entries, map.size, 0.0f, min == max ? 0.0f : map.size, share);
    }
    const int place = is_beside ? x - (bar.right - bar.left) : x;
    const float paper = place < bar.ink_rows[2 * y + 1] ? 1.0f - bar.ink[bar.ink_rows[2 * y] + place] : 1.0f;
    return rgba8(paper, paper, paper, 1.0f);
}
