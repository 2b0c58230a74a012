//@ format = 1

stage float across(Image in, int x, int y,
                   int radius  // = 1 [0, 4]
) {
    float sum = 0;
    sum = value_at(in, x, y);  // Add up the row.
    return sum / (2 * radius + 1);
}

stage float down(Image in, int x, int y,
                 int radius  // = 1 [0, 4]
) {
    float sum = 0;
    sum = value_at(in, x, y);  // Add up the column.
    return sum / (2 * radius + 1);
}
