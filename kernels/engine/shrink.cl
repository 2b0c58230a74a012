//@ format = 1

// `cubic` where it shrinks, for a GPU. As one pixel stage, an output may read the whole picture by itself. Here
// the filter runs along one axis and then the other, and an output's taps are shared among `parts` work-items.
//
//   in -> first_axis -> [add_parts] -> second_axis -> [add_parts] -> restore_level
//
// Part p of output i is at i * parts + p. It takes taps p, p + parts and so on, so neighbours read side by side.
// Until the last pass, pixels are differences from the nearest sample, and colour is multiplied by alpha.
#include <keys.h>

Pixel along(Image in, int place, int other, int vertical) {
    return at(in, vertical ? other : place, vertical ? place : other);
}

Pixel level_at(Image in, int place, int other, int vertical) {
    const Pixel sample = premultiply(along(in, place, other, vertical));
    return LEVEL_OF(sample);
}

// The sum of all of an output's weights, with no loop over them. The filter is four cubics, and a cubic's mean
// over evenly spaced points is its mean at two: a standard deviation to each side of their middle.
float total_weight(Taps t, float a) {
    float total = 0.0f;
    int first = 0;
    for (int piece = 0; piece < 4; ++piece) {
        const int end = ((piece - 1) * t.unit - t.offset + t.step - 1) / t.step;
        const float count = end - first, middle = (int)abs(t.offset + (first + end - 1) * (t.step / 2));
        const float spread = t.step * sqrt((count * count - 1.0f) / 12);
        const float d = (middle - spread) / t.unit, e = (middle + spread) / t.unit;
        total += 0.5f * count * (piece % 3 == 0 ? KEYS_FAR(d, a) + KEYS_FAR(e, a) : KEYS_NEAR(d, a) + KEYS_NEAR(e, a));
        first = end;
    }
    return total;
}

stage Pixel first_axis(Image in, int x, int y, int vertical, int outputs, int parts, float a) {
    const int place = vertical ? y : x, other = vertical ? x : y;
    const Taps t = taps(place / parts, vertical ? in.height : in.width, outputs);
    const Pixel level = level_at(in, nearest_sample(t), other, vertical);
    Pixel sum = 0.0f;
    float total = 0.0f;
    for (int k = place % parts; k < t.count; k += parts) {
        if (!tap_counts(t, k)) continue;
        const float weight = tap_weight(t, k, a);
        sum += weight * (premultiply(along(in, t.first + k, other, vertical)) - level);
        total += weight;
    }
    return sum / (parts == 1 ? total : total_weight(t, a));
}

// Each of its samples has a level of its own, which is found again in the source.
stage Pixel second_axis(Image in, Image source, int x, int y, int vertical, int outputs, int parts, float a) {
    const int place = vertical ? y : x, other = vertical ? x : y;
    const Taps t = taps(place / parts, vertical ? in.height : in.width, outputs);
    const int line =
        nearest_sample(taps(other, vertical ? source.width : source.height, vertical ? in.width : in.height));
    const Pixel level = level_at(source, nearest_sample(t), line, vertical);
    Pixel sum = 0.0f;
    float total = 0.0f;
    for (int k = place % parts; k < t.count; k += parts) {
        if (!tap_counts(t, k)) continue;
        const float weight = tap_weight(t, k, a);
        const Pixel rise = level_at(source, t.first + k, line, vertical) - level;
        sum += weight * (along(in, t.first + k, other, vertical) + rise);
        total += weight;
    }
    return sum / (parts == 1 ? total : total_weight(t, a));
}

// Leaves each output with fewer parts.
stage Pixel add_parts(Image in, int x, int y, int vertical, int outputs, int parts) {
    const int place = vertical ? y : x, other = vertical ? x : y;
    const int given = (vertical ? in.height : in.width) / outputs;
    Pixel sum = 0.0f;
    for (int k = place % parts; k < given; k += parts) sum += along(in, place / parts * given + k, other, vertical);
    return sum;
}

stage Pixel restore_level(Image in, Image source, int x, int y) {
    const int column = nearest_sample(taps(x, source.width, in.width));
    const int row = nearest_sample(taps(y, source.height, in.height));
    return unpremultiply(level_at(source, column, row, 0) + at(in, x, y));
}
