// Stages that read far from their own row.

// Which row it reads depends on a pixel of a row that it may not have either.
stage Pixel displaced(Image in, int x, int y) {
    const int first = y + (int)(90.0f * value_at(in, x, y));
    return at(in, x, first - (int)(150.0f * value_at(in, x, first)));
}

stage Pixel whole_column(Image in, int x, int y) {
    return at(in, x, 0) + at(in, x, in.height - 1);
}
