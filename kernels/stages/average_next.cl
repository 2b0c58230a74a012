// This stage takes the mean of each pixel and the `radius` pixels to its right.

//@ format = 1
//@ about = "Blends each pixel with the next in its row, with colour weighted by alpha"
//@ reach = "radius"
//@ depth = "input"

stage Pixel average_next(Image in, int x, int y,
                         int radius  // = 1 [0, 32] Following pixels to blend in; 0 turns it off
) {
    if (radius == 0) return at(in, x, y);
    Pixel sum = 0.0f;
    for (int dx = 0; dx <= radius; ++dx) sum += premultiply(at(in, x + dx, y));
    if (in.depth != 8) return unpremultiply(sum / (float)(radius + 1));

    // An 8-bit input marks missing values as transparent. Each pixel keeps its own alpha, so gaps keep their size.
    return visible_or(keep_alpha(unpremultiply(sum), at(in, x, y)), (Pixel)0.0f);
}
