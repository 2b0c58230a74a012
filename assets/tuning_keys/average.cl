// The code of <average.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel average(Image in, int x, int y,
                    int radius  // = 1 [0, 32] Pixels to each side; 0 turns it off
) {
    if (radius == 0) return at(in, x, y);
    Pixel sum = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx) sum += premultiply(at(in, x + dx, y + dy));
    const float side = 2 * radius + 1;
    return unpremultiply(sum / (side * side));
}
