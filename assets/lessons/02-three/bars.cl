//@ format = 1
//@ about = "Draws a bar for each cell, and the samples"
//@ size = ["width", "height"]

stage Rgba8 bars(Image samples, Image cells, int x, int y,
                 int width, int height) {
    const int cell = x * cells.width / width;
    const int gaps = samples.width - 1;
    const float level = 1.0f - (y + 0.5f) / height;

    // The nearest sample, as a white dot.
    const int near = (2 * x * gaps + width) / (2 * width);
    const float value = value_at(samples, near, 0);
    const float dx = x - (float)near * width / gaps;
    const float dy = (level - 0.5f - 0.4f * value) * height;
    const float size = 0.009f * height;
    if (dx * dx + dy * dy < size * size) return 0xffffffff;

    const float place = (cell + 0.5f) / cells.width * gaps;
    const int left = (int)place;
    const float a = value_at(samples, left, 0);
    const float b = value_at(samples, left + 1, 0);
    const float top = a + (b - a) * (place - left);
    const bool gap = (x + 1) * cells.width / width != cell;
    if (level > 0.5f + 0.4f * top ||
        (gap && width >= 4 * cells.width))
        return rgba8(0.07f, 0.07f, 0.1f, 1.0f);
    return rgba8_at(cells, cell, 0);
}
