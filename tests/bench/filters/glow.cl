//@ format = 1
//@ about = "Adds a blurred copy of the bright parts, computed at half the size"
//@ bright.size = ["input_width / 2", "input_height / 2"]
//@ size = ["input_width", "input_height"]
stage float bright(Image in, int x, int y) {
    const float sum = value_at(in, 2 * x, 2 * y) + value_at(in, 2 * x + 1, 2 * y) + value_at(in, 2 * x, 2 * y + 1) +
                      value_at(in, 2 * x + 1, 2 * y + 1);
    return max(0.25f * sum - 0.5f, 0.0f);
}

stage float across(Image bright, int x, int y) {
    float sum = 0.0f;
    for (int d = -3; d <= 3; ++d) sum += value_at(bright, x + d, y);
    return sum;
}

stage float down(Image across, int x, int y) {
    float sum = 0.0f;
    for (int d = -3; d <= 3; ++d) sum += value_at(across, x, y + d);
    return sum;
}

stage float glow(Image in, Image down, int x, int y) { return value_at(in, x, y) + value_at(down, x / 2, y / 2) * (1.0f / 49); }
