// The code of <dilate.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel across(Image in, int x, int y,
                   int radius  // = 1 [0, 64] Pixels to each side
) {
    Pixel greatest = premultiply(at(in, x, y));
    for (int d = 1; d <= radius; ++d)
        greatest = greater(greatest, greater(premultiply(at(in, x - d, y)), premultiply(at(in, x + d, y))));
    return greatest;
}
stage Pixel dilate(Image across, int x, int y, int radius) {
    Pixel greatest = at(across, x, y);
    for (int d = 1; d <= radius; ++d) greatest = greater(greatest, greater(at(across, x, y - d), at(across, x, y + d)));
    return unpremultiply(greatest);
}
