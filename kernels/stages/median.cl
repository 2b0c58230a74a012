// This stage is a median filter. It finds the median without sorting all the values.

//@ format = 1
//@ about = "The middle value in a square, channel by channel: removes specks and keeps edges"
//@ reach = "radius"
//@ units = "input"

void order(Pixel* low, Pixel* high) {
    const Pixel a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a > b ? a : b;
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
        const int first = n - last;
#pragma clang loop unroll(full)
        for (int i = 0; i < last; ++i)
            if (i > first) order(&kept[first], &kept[i]);
        order(&kept[first], &kept[last]);
#pragma clang loop unroll(full)
        for (int i = 0; i < last; ++i)
            if (i > first) order(&kept[i], &kept[last]);
    }
    return unpremultiply(missing != missing ? missing : kept[last - 1]);
}

stage Pixel median(Image in, int x, int y,
                   int radius  // = 1 [0, 7] Pixels to each side
) {
    if (radius == 0) return at(in, x, y);
    // When the radius is a constant, the compiler unrolls the loops and keeps the values in registers.
    if (radius == 1) return middle(in, x, y, 1);
    if (radius == 2) return middle(in, x, y, 2);
    return middle(in, x, y, radius);
}
