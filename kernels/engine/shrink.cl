// These passes replace `cubic` on a GPU when it shrinks a picture. In a single pixel stage, one work-item might
// have to read the whole picture. Here the filter runs along one axis and then along the other, and `parts`
// work-items share the taps of each output.
//
//   in -> first_axis -> [add_parts] -> second_axis -> [add_parts] -> restore_level
//
// Part p of output i is stored at i * parts + p. It sums taps p, p + parts and so on, so that neighbouring
// work-items read neighbouring pixels. Until the last pass, colour is multiplied by alpha, and each pixel is stored
// as its difference from the nearest source sample, which is called its level (see LEVEL_OF in keys.h).
//
// The last pass recomputes every output that read a missing or translucent pixel. If that would be too much work
// for one work-item, `mend_columns` first filters the columns, and `restore_by_columns` is the last pass.

//@ format = 1

#include <cubic_gaps.h>

Pixel along(Image in, int place, int other, int vertical) {
    return at(in, vertical ? other : place, vertical ? place : other);
}

Pixel level_at(Image in, int place, int other, int vertical) {
    const Pixel sample = premultiply(along(in, place, other, vertical));
    return LEVEL_OF(sample);
}

// Returns the sum of all of an output's weights, without looping over the taps. The filter consists of four cubic
// pieces. The mean of a cubic over evenly spaced points equals its mean at just two points, which lie one standard
// deviation to each side of their middle.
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

// Filters along the other axis. Each input sample is relative to its own level, so this pass reads that level from
// the source again.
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

// Adds some of each output's parts together, so that only `parts` of them remain.
stage Pixel add_parts(Image in, int x, int y, int vertical, int outputs, int parts) {
    const int place = vertical ? y : x, other = vertical ? x : y;
    const int given = (vertical ? in.height : in.width) / outputs;
    Pixel sum = 0.0f;
    for (int k = place % parts; k < given; k += parts) sum += along(in, place / parts * given + k, other, vertical);
    return sum;
}

Pixel with_level(Image in, Image source, int x, int y) {
    const int column = nearest_sample(taps(x, source.width, in.width));
    const int row = nearest_sample(taps(y, source.height, in.height));
    return level_at(source, column, row, 0) + at(in, x, y);
}

stage Pixel restore_level(Image in, Image source, int x, int y, float a) {
    const Pixel mean = with_level(in, source, x, y);
    if (!needs_mending(as_colour(mean))) return unpremultiply(mean);
    return cubic_with_gaps(source, taps(x, source.width, in.width), taps(y, source.height, in.height), a);
}

// Filters the source's columns with the code that handles gaps, and stores each result as a Sample. `in` holds the
// ordinary weighted sums, and each of its rows gives one output row for each channel.
stage float4 mend_columns(Image in, Image source, int x, int y, float a) {
    const int row = y / CHANNEL_COUNT, index = y % CHANNEL_COUNT;
    const float4 plain = as_colour(with_level(in, source, x, row));
    const Taps down = taps(row, source.height, in.height);
    if (is_whole(plain)) return (float4)(sample_in(plain, index).value, total_weight(down, a), 1.0f, 0.0f);
    const Sample column = filtered_column(source, x, down, index, a);
    return (float4)(column.value, column.share, column.present, 0.0f);
}

stage Pixel restore_by_columns(Image in, Image source, Image columns, int x, int y, float a) {
    const Pixel mean = with_level(in, source, x, y);
    if (!needs_mending(as_colour(mean))) return unpremultiply(mean);
    const Taps across = taps(x, source.width, in.width);
    float4 colour = 0.0f;
#pragma unroll 1
    for (int index = 0; index < CHANNEL_COUNT; ++index) {
        Tally tally = {0.0f};
#pragma unroll 1
        for (int i = 0; i < across.count; ++i) {
            const int place = across.first + i;
            const float4 stored = colour_at(columns, place, y * CHANNEL_COUNT + index);
            const Sample column = {stored.x, stored.y, stored.z};
            add_sample(&tally, column, across.offset + i * across.step, place >= 0 && place < source.width, across, a);
        }
        colour = (float4)(colour.yzw, value_or_gap(result_of(&tally, across, a)));
    }
    return as_pixel(colour);
}
