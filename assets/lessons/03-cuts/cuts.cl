//@ format = 1

// Three pixel stages. The engine writes the kernels
// around them, so any two neighbours can share one.

// Flattens each channel into bands: a staircase, built
// from sines. Much arithmetic, and one read.
stage Pixel bands(Image in, int x, int y,
    int terms  // = 4 [0, 16] Sines for each channel
) {
    const Pixel v = at(in, x, y);
    Pixel sum = v;
    for (int k = 1; k <= terms; ++k)
        sum += sine(4.0f * k * v) * (0.08f / k);
    return sum;
}

// Little arithmetic, and nine reads.
stage Pixel soften(Image in, int x, int y) {
    Pixel sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            sum += at(in, x + dx, y + dy);
    return sum / 9.0f;
}

// Little arithmetic, and one read.
stage Pixel tint(Image in, int x, int y) {
    const Pixel p = at(in, x, y);
    return 0.75f * p + 0.25f * next_channel(p);
}
