// This stage is a morphological erosion: it finds the minimum in a square around each pixel.

//@ format = 1
//@ about = "Grows dark parts: the least value in a square, channel by channel"
//@ across.reach = "radius"
//@ reach = "radius"
//@ units = "input"

// Returns NaN if any of the three is NaN. One test covers both new values, and a comparison keeps an earlier NaN.
// A NaN that has all its bits set is the cheapest to select.
Pixel least_of(Pixel so_far, Pixel a, Pixel b) {
    const Pixel pair = a < b ? a : b;
    return a != a || b != b ? as_float(~0u) : pair < so_far ? pair : so_far;
}

// The minimum of a square is the minimum of its rows' minima, so two passes need 2n reads instead of n * n. Colour
// is multiplied by alpha, so that the colour of a transparent pixel cannot spread.
stage Pixel across(Image in, int x, int y,
                   int radius  // = 1 [0, 64] Pixels to each side
) {
    Pixel least = premultiply(at(in, x, y));
    for (int d = 1; d <= radius; ++d)
        least = least_of(least, premultiply(at(in, x - d, y)), premultiply(at(in, x + d, y)));
    return least;
}

stage Pixel erode(Image across, int x, int y, int radius) {
    Pixel least = at(across, x, y);
    for (int d = 1; d <= radius; ++d) least = least_of(least, at(across, x, y - d), at(across, x, y + d));
    return unpremultiply(least);
}
