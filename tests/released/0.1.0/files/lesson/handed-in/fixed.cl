//@ format = 1

stage float across(Image in, int x, int y,
                   int radius  // = 1 [0, 4]
) {
    float sum = 0;
    int i = -1;
    while (i <= 1) sum += value_at(in, x + i++, y);
    return sum / (2 * radius + 1);
}

stage float down(Image in, int x, int y,
                 int radius  // = 1 [0, 4]
) {
    float sum = 0;
    sum = value_at(in, x, y - 1) + value_at(in, x, y) + value_at(in, x, y + 1);
    return sum / (2 * radius + 1);
}
