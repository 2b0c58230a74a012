//@ format = 1

stage float across(Image in, int x, int y,
                   int radius  // = 1 [0, 4]
) {
    float sum = 0;
    for (int i = -radius; i <= radius; ++i) sum += value_at(in, x + i, y);
    return sum / (2 * radius + 1);
}

stage float down(Image in, int x, int y,
                 int radius  // = 1 [0, 4]
) {
    float sum = 0;
    for (int i = -radius; i <= radius; ++i) sum += value_at(in, x, y + i);
    return sum / (2 * radius + 1);
}
