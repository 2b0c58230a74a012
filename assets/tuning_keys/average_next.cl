// The code of <average_next.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel average_next(Image in, int x, int y,
                         int radius  // = 1 [0, 32] Following pixels to blend in; 0 turns it off
) {
    if (radius == 0) return at(in, x, y);
    Pixel sum = 0.0f;
    for (int dx = 0; dx <= radius; ++dx) sum += premultiply(at(in, x + dx, y));
    return unpremultiply(sum / (float)(radius + 1));
}
