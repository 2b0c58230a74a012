// This stage is a morphological dilation: it finds the maximum in a square around each pixel.

//@ format = 1
//@ about = "Grows bright parts: the greatest value in a square, channel by channel"
//@ across.reach = "radius"
//@ reach = "radius"
//@ units = "input"

// Returns NaN if any of the three is NaN. One test covers both new values, and a comparison keeps an earlier NaN.
// A NaN that has all its bits set is the cheapest to select.
Pixel greatest_of(Pixel so_far, Pixel a, Pixel b) {
    const Pixel pair = a > b ? a : b;
    return a != a || b != b ? as_float(~0u) : pair > so_far ? pair : so_far;
}

// The maximum of a square is the maximum of its rows' maxima, so two passes need 2n reads instead of n * n. Colour
// is multiplied by alpha, so that the colour of a transparent pixel cannot spread.
stage Pixel across(Image in, int x, int y,
                   int radius  // = 1 [0, 64] Pixels to each side
) {
    Pixel greatest = premultiply(at(in, x, y));
    for (int d = 1; d <= radius; ++d)
        greatest = greatest_of(greatest, premultiply(at(in, x - d, y)), premultiply(at(in, x + d, y)));
    return greatest;
}

stage Pixel dilate(Image across, int x, int y, int radius) {
    Pixel greatest = at(across, x, y);
    for (int d = 1; d <= radius; ++d) greatest = greatest_of(greatest, at(across, x, y - d), at(across, x, y + d));
    return unpremultiply(greatest);
}
