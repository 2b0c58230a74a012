// The code of <erode.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel across(Image in, int x, int y,
                   int radius  // = 1 [0, 64] Pixels to each side
) {
    Pixel least = premultiply(at(in, x, y));
    for (int d = 1; d <= radius; ++d)
        least = lesser(least, lesser(premultiply(at(in, x - d, y)), premultiply(at(in, x + d, y))));
    return least;
}
stage Pixel erode(Image across, int x, int y, int radius) {
    Pixel least = at(across, x, y);
    for (int d = 1; d <= radius; ++d) least = lesser(least, lesser(at(across, x, y - d), at(across, x, y + d)));
    return unpremultiply(least);
}
