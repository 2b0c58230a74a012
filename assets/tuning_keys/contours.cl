// The code of <contours.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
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
    const float dx = value_at(in, x + 1, y) - value_at(in, x - 1, y);
    const float dy = value_at(in, x, y + 1) - value_at(in, x, y - 1);
    const float slope = 0.5f * sqrt(dx * dx + dy * dy);
    const float ink = saturate(0.5f * thickness + 0.5f - fabs((place - line) * step) / slope);
    return keep_alpha((Pixel)(isnan(value) ? NAN : 1.0f - ink), at(in, x, y));
}
