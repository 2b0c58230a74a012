// The code of <equalize.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage float bin(Image in, int x, int y,
                RangeMin min,  // Where the first bin starts
                RangeMax max,  // Where the last bin ends
                int bins       // = 256 [2, 4096] Steps in the histogram
) {
    const float value = value_at(in, x, y);
    const float place = floor(saturate((value - min) * (max == min ? 0.0f : 1.0f / (max - min))) * bins);
    return value != value || colour_at(in, x, y).w <= 0.0f ? -1.0f : place < bins ? place : bins - 1;
}
kernel void strips(global const float* bin, int bin_width, int bin_height, global float* out, int height, int bins) {
    if (get_global_id(0) != 0) return;
    const long strip = get_global_id(1), pixels = (long)bin_width * bin_height;
    global float* counts = out + strip * bins;
    for (long i = pixels * strip / height, end = pixels * (strip + 1) / height; i < end; ++i)
        if (bin[i] >= 0.0f) counts[(int)bin[i]] += 1.0f;
}
stage float histogram(Image strips, int x) {
    int count = 0;
    for (int y = 0; y < strips.height; ++y) count += (int)value_at(strips, x, y);
    return count;
}
stage float running(Image histogram, int x) {
    int lowest = 0, so_far = 0, all = 0;
    for (int i = 0; i < histogram.width; ++i) {
        const int count = (int)value_at(histogram, i, 0);
        if (lowest == 0) {
            lowest = count;
        } else {
            all += count;
            if (i <= x) so_far += count;
        }
    }
    return all == 0 ? 0.0f : (float)so_far / all;
}
stage Pixel equalize(Image in, Image bin, Image running, int x, int y) {
    const Pixel here = at(in, x, y), grey = grey_of(here);
    const float place = value_at(bin, x, y);
    const Pixel tint = isinf(grey) ? 0.0f : here - grey;
    const Pixel result = saturate(tint + value_at(running, (int)place, 0));
    return place < 0.0f ? here : keep_alpha(result, here);
}
