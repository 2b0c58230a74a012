// The code of <bloom.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
#include <bell.h>
stage Pixel bright(Image in, int x, int y,
                   float threshold  // = 0.6 Luminance over this glows
) {
    const Pixel here = at(in, x, y), grey = grey_of(here);
    const float level = fmax(threshold, 0.0f);
    return grey <= level ? 0.0f : alpha_of(here) * here * (1.0f - level / grey);
}
stage Pixel across(Image bright, int x, int y,
                   float sigma  // = 8 [0, 64] How far the glow spreads, in pixels
) {
    Bell bell = begin_bell(sigma);
    Pixel sum = at(bright, x, y);
    for (int d = 1; d <= bell.radius; ++d) sum += next_weight(&bell) * (at(bright, x - d, y) + at(bright, x + d, y));
    return sum * (1.0f / bell.total);
}
stage Pixel bloom(Image in, Image across, int x, int y, float sigma,
                  float amount  // = 2 [0, 10] How bright the glow is
) {
    Bell bell = begin_bell(sigma);
    Pixel sum = at(across, x, y);
    for (int d = 1; d <= bell.radius; ++d) sum += next_weight(&bell) * (at(across, x, y - d) + at(across, x, y + d));
    const Pixel here = at(in, x, y);
    return keep_alpha(here + sum * (amount / bell.total), here);
}
