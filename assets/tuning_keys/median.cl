// The code of <median.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
void order(Pixel* low, Pixel* high) {
    const Pixel a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a > b ? a : b;
}
Pixel middle(Image in, int x, int y, int radius) {
    const int side = 2 * radius + 1, count = side * side, last = count / 2 + 1;
    Pixel kept[15 * 15 / 2 + 2];  // for the greatest radius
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
    if (radius == 1) return middle(in, x, y, 1);
    if (radius == 2) return middle(in, x, y, 2);
    return middle(in, x, y, radius);
}
