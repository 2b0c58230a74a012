// This stage is the guided filter of He, Sun and Tang (2010). In each window, it fits the input as a linear function
// of the guide, and then averages the fits that cover a pixel. It smooths, but keeps the edges that the guide has.
//
//   in, guide -> column_sums -> fit -> row_fits -> guided
//@ format = 1
//@ about = "Smooths but keeps the edges of a guide, which is the picture itself unless you give another"
//@ split = "all"
//@ column_sums.edges = "mirror"
//@ fit.edges = "mirror"
//@ row_fits.edges = "mirror"
//@ edges = "mirror"

typedef struct {
    Pixel guides, squares, crossed, products;  // `crossed` is each channel of the guide times the next.
    float values;
} Sums;

typedef struct {
    Pixel slope;
    float offset;
} Fit;

typedef struct {
    Pixel slopes;
    float offsets;
} Fits;

// Variances lose less to rounding if the values lie around 0.
Pixel centred(Image guide, int x, int y) { return premultiply(at(guide, x, y)) - 0.5f; }

float sum_of_channels(Pixel p) { return dot(keep_alpha(p, (Pixel)0.0f), (Pixel)1.0f); }

// Columns are summed first, while there are few pictures to keep in the cache.
// Each pass names the guide first, so that a Pixel has the guide's channels.
stage Sums column_sums(Image guide,  // = in
                    Image in, int x, int y,
                    int radius  // = 8 [1, 64] Of the windows, in pixels
) {
    Sums sums = {0.0f};
    for (int d = -radius; d <= radius; ++d) {
        const Pixel g = centred(guide, x, y + d);
        const float value = value_at(in, x, y + d) - 0.5f;
        sums = (Sums){sums.guides + g, sums.squares + g * g, sums.crossed + g * next_channel(g),
                      sums.products + g * value, sums.values + value};
    }
    return sums;
}

// Solves for the slopes, with Cramer's rule if the guide has three channels.
Pixel slopes_for(Pixel variance, Pixel covariance, Pixel wanted) {
    if (sizeof(Pixel) == sizeof(float)) return wanted / variance;
    const Pixel next = next_channel(variance), last = next_channel(next);
    const Pixel opposite = next_channel(covariance), with_last = next_channel(opposite);
    const Pixel own = next * last - opposite * opposite, to_next = opposite * with_last - covariance * last;
    const Pixel to_last = next_channel(next_channel(to_next)), second = next_channel(wanted);
    return (own * wanted + to_next * second + to_last * next_channel(second)) /
           (own * variance + to_next * covariance + to_last * with_last);
}

stage Fit fit(Image guides, Image squares, Image crossed, Image products, Image values, int x, int y, int radius,
              float epsilon  // = 0.01 [0.000001, 1] Detail whose variance is less than this is smoothed away
) {
    Sums s = {0.0f};
    for (int u = x - radius; u <= x + radius; ++u)
        s = (Sums){s.guides + at(guides, u, y), s.squares + at(squares, u, y), s.crossed + at(crossed, u, y),
                   s.products + at(products, u, y), s.values + value_at(values, u, y)};
    const float share = 1.0f / ((2 * radius + 1) * (2 * radius + 1)), value = s.values * share;
    const Pixel mean = s.guides * share;
    const Pixel slope = slopes_for(s.squares * share - mean * mean + epsilon,
                                   s.crossed * share - mean * next_channel(mean), s.products * share - mean * value);
    return (Fit){slope, value - sum_of_channels(slope * mean)};
}

stage Fits row_fits(Image slope, Image offset, int x, int y, int radius) {
    Fits fits = {0.0f};
    for (int u = x - radius; u <= x + radius; ++u)
        fits = (Fits){fits.slopes + at(slope, u, y), fits.offsets + value_at(offset, u, y)};
    return fits;
}

stage float guided(Image slopes, Image offsets, Image guide, int x, int y, int radius) {
    Fits fits = {0.0f};
    for (int v = y - radius; v <= y + radius; ++v)
        fits = (Fits){fits.slopes + at(slopes, x, v), fits.offsets + value_at(offsets, x, v)};
    const float count = (2 * radius + 1) * (2 * radius + 1);
    return (sum_of_channels(fits.slopes * centred(guide, x, y)) + fits.offsets) / count + 0.5f;
}
