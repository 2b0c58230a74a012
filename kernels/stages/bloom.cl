// This stage extracts the light above a threshold, blurs it, and adds it back to the picture.
//
//   in -> bright -> across -> bloom

//@ format = 1
//@ about = "Makes bright parts glow"
//@ across.reach = "4 * sigma"
//@ reach = "4 * sigma"
//@ units = "input"
#include <bell.h>

// Returns the part of a pixel's light that is over the threshold, with the same hue. It is weighted by alpha, so a
// transparent pixel does not glow.
stage Pixel bright(Image in, int x, int y,
                   float threshold  // = 60% Luminance over this glows
) {
    const Pixel here = at(in, x, y), grey = grey_of(here);
    const float dark = fmin(threshold, 0.0f);  // For a grid of values, the threshold may be negative.
    return grey <= threshold ? 0.0f : alpha_of(here) * (here - dark) * (1.0f - (threshold - dark) / (grey - dark));
}

// The bright parts are blurred along the rows here, and down the columns in the last pass, as in `gaussian`.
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
