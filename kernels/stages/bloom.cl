//@ format = 1
//@ about = "Makes bright parts glow"
//@ across.reach = "4 * sigma"
//@ reach = "4 * sigma"
#include <bell.h>

// The light over the threshold. What is transparent gives none.
Pixel excess(Pixel p, float threshold) {
    return alpha_of(p) * (p < threshold ? 0.0f : p - threshold);
}

// The excess is blurred along the rows, and then down the columns, as in `gaussian`.
stage Pixel across(Image in, int x, int y,
                   float threshold,  // = 0.6 Values over this glow
                   float sigma       // = 8 [0, 64] How far the glow spreads, in pixels
) {
    Bell bell = begin_bell(sigma);
    Pixel sum = excess(at(in, x, y), threshold);
    for (int d = 1; d <= bell.radius; ++d)
        sum += next_weight(&bell) * (excess(at(in, x - d, y), threshold) + excess(at(in, x + d, y), threshold));
    return sum * (1.0f / bell.total);
}

stage Pixel bloom(Image in, Image across, int x, int y, float sigma,
                  float amount  // = 1.5 [0, 10] How bright the glow is
) {
    Bell bell = begin_bell(sigma);
    Pixel sum = at(across, x, y);
    for (int d = 1; d <= bell.radius; ++d) sum += next_weight(&bell) * (at(across, x, y - d) + at(across, x, y + d));
    const Pixel here = at(in, x, y);
    return keep_alpha(here + sum * (amount / bell.total), here);
}
