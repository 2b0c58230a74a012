//@ format = 1

stage float ripple(Image in, int x, int y) {
    const float v = value_at(in, x, y);
    float sum = 0.0f;
    for (int k = 1; k <= 8; ++k)
        sum += sine(3.0f * k * v) / (k * k);
    return sum;
}

stage float relief(Image in, int x, int y) {
    const float left = value_at(in, x - 1, y);
    const float right = value_at(in, x + 1, y);
    const float above = value_at(in, x, y - 1);
    const float below = value_at(in, x, y + 1);
    return 0.5f + (right - left) + (below - above);
}

stage Rgba8 copper(Image in, int x, int y) {
    const float v = value_at(in, x, y);
    return rgba8(1.4f * v, 0.9f * v, 0.6f * v, 1.0f);
}
