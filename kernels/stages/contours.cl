// This stage draws contour lines. It estimates each pixel's distance from the nearest line, and shades by that.

//@ format = 1
//@ about = "Draws lines of equal value, black on white"
//@ range = [0, 1]
//@ units = "none"
//@ needs_true_values = "interval"
//@ split = "data"
#include <heights.h>

stage Pixel contours(Image in, int x, int y,
                     int count,       // = 10 [1, 100] Lines, evenly spaced between min and max
                     float interval,  // = 0 If over 0, a line at each multiple of this instead
                     float thickness, // = 1 [0.5, 8] Of the lines, in pixels
                     RangeMin min,    // One step below the first line
                     RangeMax max     // One step above the last line
) {
    const float value = value_at(in, x, y);
    const float step = interval > 0.0f ? interval : (max - min) / (count + 1);
    const float place = (interval > 0.0f ? value : value - min) / step;
    const float line = interval > 0.0f ? floor(place + 0.5f) : clamp(floor(place + 0.5f), 1.0f, (float)count);

    // Dividing by the slope turns a difference of values into a distance in pixels. Flat ground has no line.
    const float dx = height_beside(in, x, y, 1, 0) - height_beside(in, x, y, -1, 0);
    const float dy = height_beside(in, x, y, 0, 1) - height_beside(in, x, y, 0, -1);
    const float slope = 0.5f * sqrt(dx * dx + dy * dy);
    const float ink = saturate(0.5f * thickness + 0.5f - fabs((place - line) * step) / slope);
    return keep_alpha((Pixel)(isnan(value) ? NAN : 1.0f - ink), at(in, x, y));
}
