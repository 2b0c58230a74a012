//@ format = 1

// Costly: eight sines.
float ripple_of(float v) {
    float sum = 0.0f;
    for (int k = 1; k <= 8; ++k)
        sum += sine(3.0f * k * v) / (k * k);
    return sum;
}

stage Rgba8 everything(Image in, int x, int y) {
    // Ripple, at four neighbours.
    float left = ripple_of(value_at(in, x - 1, y));
    float right = ripple_of(value_at(in, x + 1, y));
    float above = ripple_of(value_at(in, x, y - 1));
    float below = ripple_of(value_at(in, x, y + 1));

    // Relief.
    float v = 0.5f + (right - left) + (below - above);

    // Copper.
    return rgba8(1.4f * v, 0.9f * v, 0.6f * v, 1.0f);
}
