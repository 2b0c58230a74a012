// This stage is a box blur. It takes the mean of the square of 2 * radius + 1 pixels a side around each pixel.

//@ format = 1
//@ about = "The mean of a square of pixels, with colour weighted by alpha"
//@ reach = "radius"
//@ depth = "input"
//@ units = "input"

stage Pixel average(Image in, int x, int y,
                    int radius  // = 1 [0, 32] Pixels to each side; 0 turns it off
) {
    if (radius == 0) return at(in, x, y);
    Pixel sum = 0.0f, here = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const Pixel other = at(in, x + dx, y + dy);
            sum += premultiply(other);
            if (dx == 0 && dy == 0) here = other;
        }
    }
    const float side = 2 * radius + 1;
    if (in.depth != 8) return unpremultiply(sum / (side * side));

    // An 8-bit input, such as a colour map's result, cannot hold NaN, so it marks missing values as transparent.
    // Each pixel keeps its own alpha, so that those gaps keep their size.
    return visible_or(keep_alpha(unpremultiply(sum), here), (Pixel)0.0f);
}
