//@ format = 1

// Three pixel stages. The engine writes the kernels
// around them, so any two neighbours can share one.

// Turns brightness into bands: a sawtooth, built from
// sines. Much arithmetic, and one read.
//@ bands.reach = 0
stage float bands(Image in, int x, int y,
    int terms  // = 6 [1, 32] Sines for each pixel
) {
    const float v = 4.0f * value_at(in, x, y);
    float sum = 0.0f;
    for (int k = 1; k <= terms; ++k)
        sum += sine(k * v) / k;
    return 0.5f - 0.28f * sum;
}

// Little arithmetic, and nine reads.
//@ soften.reach = 1
stage float soften(Image in, int x, int y) {
    float sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            sum += value_at(in, x + dx, y + dy);
    return sum / 9.0f;
}

// Little arithmetic, and one read.
//@ tint.reach = 0
stage Rgba8 tint(Image in, int x, int y) {
    const float v = value_at(in, x, y);
    return rgba8(1.3f * v, 0.1f + 0.8f * v * v,
                 0.3f + 0.3f * v, 1.0f);
}
