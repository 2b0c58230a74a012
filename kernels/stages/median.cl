// This stage is a median filter. It finds the median without sorting all the values.

//@ format = 1
//@ about = "The middle value in a square, channel by channel: removes specks and keeps edges"
//@ reach = "radius"
//@ units = "input"

Pixel lesser(Pixel a, Pixel b) { return a < b ? a : b; }
Pixel greater(Pixel a, Pixel b) { return a > b ? a : b; }
Pixel middle_of_three(Pixel a, Pixel b, Pixel c) { return greater(lesser(a, b), lesser(greater(a, b), c)); }

void order(Pixel* low, Pixel* high) {
    const Pixel a = *low, b = *high;
    *low = lesser(a, b);
    *high = greater(a, b);
}

// Finds the median of 3x3 values. Once each row is sorted, only three can be the median: the greatest of the rows'
// least, the middle of their middles, and the least of their greatest.
Pixel median_by_rows(Image in, int x, int y) {
    Pixel low[3], centre[3], high[3], missing = 0.0f;
    for (int row = 0; row < 3; ++row) {
        Pixel a = premultiply(at(in, x - 1, y + row - 1)), b = premultiply(at(in, x, y + row - 1));
        Pixel c = premultiply(at(in, x + 1, y + row - 1));
        missing = a != a || b != b || c != c ? NAN : missing;
        order(&a, &b);
        order(&b, &c);
        order(&a, &b);
        low[row] = a, centre[row] = b, high[row] = c;
    }
    const Pixel found = middle_of_three(greater(greater(low[0], low[1]), low[2]),
                                        middle_of_three(centre[0], centre[1], centre[2]),
                                        lesser(lesser(high[0], high[1]), high[2]));
    return unpremultiply(missing != missing ? missing : found);
}

// Finds the median by forgetful selection. In any set of more than half of the values, the least and the greatest
// can be dropped without changing the median. So we drop both, add one more value, and repeat. No branch depends on
// a value, so the code vectorises.
Pixel middle(Image in, int x, int y, int radius) {
    const int side = 2 * radius + 1, count = side * side, last = count / 2 + 1;
    Pixel kept[15 * 15 / 2 + 2];  // This is enough for the largest radius, 7.
    Pixel missing = 0.0f;
#pragma clang loop unroll(full)
    for (int n = 0; n < count; ++n) {
        const Pixel value = premultiply(at(in, x + n % side - radius, y + n / side - radius));
        missing = value != value ? value : missing;
        kept[n < last ? n : last] = value;
        if (n < last) continue;
        // Once the values are ordered in pairs, the least is in the first half and the greatest is in the second.
        const int first = n - last, sum = first + last;
#pragma clang loop unroll(full)
        for (int i = 0; i < last; ++i)
            if (i >= first && 2 * i < sum) order(&kept[i], &kept[sum - i]);
#pragma clang loop unroll(full)
        for (int i = 0; i < last; ++i)
            if (i > first && 2 * i <= sum) order(&kept[first], &kept[i]);
#pragma clang loop unroll(full)
        for (int i = 0; i < last; ++i)
            if (2 * i >= sum) order(&kept[i], &kept[last]);
    }
    return unpremultiply(missing != missing ? missing : kept[last - 1]);
}

stage Pixel median(Image in, int x, int y,
                   int radius  // = 1 [0, 7] Pixels to each side
) {
    if (radius == 0) return at(in, x, y);
    if (radius == 1) return median_by_rows(in, x, y);
    // When the radius is a constant, the compiler unrolls the loops and keeps the values in registers.
    if (radius == 2) return middle(in, x, y, 2);
    return middle(in, x, y, radius);
}
