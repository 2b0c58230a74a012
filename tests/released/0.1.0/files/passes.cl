//@ format = 1
//@ about = "A blur in two passes, and stages that declare their range and depth"
//@ rows.reach = "radius"
//@ rows.range = "input"
//@ blur.reach = 0
//@ blur.range = "input"
//@ halved.reach = 0
//@ halved.range = "input"
//@ narrow.reach = 0
//@ narrow.range = [-1, 2]
//@ dimmed.reach = 0
//@ dimmed.depth = "input"
//@ small.size = ["max(floor(input_width / shrink), 2)", "min(ceil((input_height + 1) / shrink), 100 - 1)"]

stage Pixel rows(Image in, int x, int y,
                 int radius  // = 1 [0, 8] Shared by both passes
) {
    Pixel sum = 0;
    for (int i = -radius; i <= radius; ++i) sum += at(in, x + i, y);
    return sum / (2 * radius + 1);
}

stage Pixel blur(Image rows, int x, int y, int radius) {
    Pixel sum = 0;
    for (int i = -radius; i <= radius; ++i) sum += at(rows, x, y + i);
    return sum / (2 * radius + 1);
}

stage float halved(Image in, int x, int y) { return 0.5f * value_at(in, x, y); }

stage float narrow(Image in, int x, int y) { return value_at(in, x, y); }

stage float limits(Image in, int x, int y, RangeMin low, RangeMax high) {
    return x == 0 ? low : x == 1 ? high : value_at(in, x, y);
}

stage Rgba8 bytes(Image in, int x, int y) {
    const float4 c = colour_at(in, x, y);
    return rgba8(c.z, c.y, c.x, 1);
}

stage Pixel dimmed(Image in, int x, int y) { return keep_alpha(at(in, x, y) / 3, at(in, x, y)); }

stage Pixel small(Image in, int x, int y,
                  int shrink  // = 3 [1, 4]
) {
    return at(in, x * shrink, y * shrink);
}
