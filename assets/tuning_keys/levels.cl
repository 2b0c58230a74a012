// The code of <levels.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel levels(Image in, int x, int y,
                   RangeMin min,  // The value that becomes 0
                   RangeMax max,  // The value that becomes 1
                   float gamma    // = 1 [0.1, 10] Over 1 lightens the middle tones
) {
    const Pixel here = at(in, x, y);
    Pixel tone = saturate((here - min) * (max == min ? 0.0f : 1.0f / (max - min)));
    if (gamma != 1.0f) tone = power(tone, 1.0f / gamma);
    return keep_alpha(here == here ? tone : here, here);
}
