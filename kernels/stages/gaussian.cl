// This stage is a Gaussian blur. A neighbour at distance d has the weight exp(-d^2 / (2 sigma^2)).

//@ format = 1
//@ about = "A Gaussian blur that reaches 4 sigma, with colour weighted by alpha"
//@ across.reach = "4 * sigma"
//@ reach = "4 * sigma"
//@ units = "input"
#include <bell.h>

// A Gaussian is separable: blurring the rows and then the columns needs 2n reads instead of n * n. Between the
// passes, colour stays multiplied by alpha.
stage Pixel across(Image in, int x, int y,
                   float sigma  // = 2 [0, 64] The standard deviation, in pixels
) {
    Bell bell = begin_bell(sigma);
    Pixel sum = premultiply(at(in, x, y));
    for (int d = 1; d <= bell.radius; ++d) {
        const float weight = next_weight(&bell);
        sum += weight * (premultiply(at(in, x - d, y)) + premultiply(at(in, x + d, y)));
    }
    return sum * (1.0f / bell.total);
}

stage Pixel gaussian(Image across, int x, int y, float sigma) {
    Bell bell = begin_bell(sigma);
    Pixel sum = at(across, x, y);
    for (int d = 1; d <= bell.radius; ++d) {
        const float weight = next_weight(&bell);
        sum += weight * (at(across, x, y - d) + at(across, x, y + d));
    }
    return unpremultiply(sum * (1.0f / bell.total));
}
