//@ format = 1
//@ about = "The difference between the means of a 3x3 and a 9x9 square"
float row_sum(Image in, int x, int y, int radius) {
    float sum = 0.0f;
    for (int d = -radius; d <= radius; ++d) sum += value_at(in, x + d, y);
    return sum;
}

stage float narrow(Image in, int x, int y) { return row_sum(in, x, y, 1); }

stage float wide(Image in, int x, int y) { return row_sum(in, x, y, 4); }

stage float blobs(Image narrow, Image wide, int x, int y) {
    float small = 0.0f, large = 0.0f;
    for (int d = -1; d <= 1; ++d) small += value_at(narrow, x, y + d);
    for (int d = -4; d <= 4; ++d) large += value_at(wide, x, y + d);
    return 0.5f + small * (4.0f / 9) - large * (4.0f / 81);
}
