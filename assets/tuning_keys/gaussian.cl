// The code of <gaussian.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
#include <bell.h>
stage Pixel across(Image in, int x, int y,
                   float sigma  // = 2 [0, 64] The standard deviation, in pixels
) {
    Bell bell = begin_bell(sigma);
    Pixel sum = premultiply(at(in, x, y));
    for (int d = 1; d <= bell.radius; ++d)
        sum += next_weight(&bell) * (premultiply(at(in, x - d, y)) + premultiply(at(in, x + d, y)));
    return sum * (1.0f / bell.total);
}
stage Pixel gaussian(Image across, int x, int y, float sigma) {
    Bell bell = begin_bell(sigma);
    Pixel sum = at(across, x, y);
    for (int d = 1; d <= bell.radius; ++d) sum += next_weight(&bell) * (at(across, x, y - d) + at(across, x, y + d));
    return unpremultiply(sum * (1.0f / bell.total));
}
