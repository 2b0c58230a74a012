// This stage counts the values in equal bins, as numpy.histogram does.
//
//   in -> limits -> bin -> strips -> counts -> blocks -> histogram

//@ format = 1
//@ about = "Counts the values in equal bins, as one row of exact integers"
//@ limits.size = ["bins + 1", 1]
//@ strips.size = ["bins", 16]
//@ strips.work_size = [64, "ceil(input_width * input_height / 4096)"]
//@ strips.group_size = [64, 1]
//@ strips.buffers = { tally = "min(bins, 4096)" }
//@ strips.slices = true
//@ strips.on_cpu = "strips_cpu"
//@ strips_cpu = { work_size = [1, "height"], group_size = [1, 1] }
//@ counts.size = ["bins", 1]
//@ blocks.size = ["ceil(bins / 256)", 1]
//@ size = ["bins", 1]
//@ units = "none"
//@ split = "data"
#include <counting.h>
#include <exact_sum.h>

#define BLOCK 256

// Finds where bin x starts: (min · (bins - x) + max · x) / bins, rounded only once. A value that lies on a limit,
// as whole numbers and zero often do, then falls in the right bin. Equal limits are moved apart, as in NumPy.
stage float limits(Image in, int x,
                   RangeMin min,  // Where the first bin starts
                   RangeMax max,  // Where the last bin ends, which includes this value
                   int bins       // = 256 [1, 65536] The number of bins
) {
    const float spread = min == max ? 0.5f : 0.0f;
    const float shrink = fmax(fabs(min), fabs(max)) > 1e30f ? 0x1p-20f : 1.0f;  // The products must not overflow.
    const float low = (min - spread) * shrink, high = (max + spread) * shrink;
    const float count = bins, before = x, after = bins - x;
    const float a = low * after, b = high * before, sum = a + b;
    const float lost = rounding_error(a, b, sum) + (fma(low, after, -a) + fma(high, before, -b));
    const float guess = (sum + lost) / count;
    const float limit = (guess + (fma(-guess, count, sum) + lost) / count) / shrink;
    return x == 0 ? min - spread : x == bins ? max + spread : limit;
}

// Finds the bin of each pixel, or -1 if it is not counted. Rounding can put the first guess in a neighbouring bin.
stage int bin(Image in, Image limits, int x, int y, int bins) {
    const float value = value_at(in, x, y), low = value_at(limits, 0, 0), high = value_at(limits, bins, 0);
    if (!(value >= low && value <= high)) return -1;
    const float share = saturate((0.5f * value - 0.5f * low) / (0.5f * high - 0.5f * low));
    int place = min((int)(share * bins), bins - 1);
    while (place > 0 && value < value_at(limits, place, 0)) --place;
    while (place < bins - 1 && value >= value_at(limits, place + 1, 0)) ++place;
    return place;
}

kernel void strips(global const int* bin, int bin_width, int bin_height, global uint* out, int height, int bins,
                   local uint* tally) {
    const int chunk = get_global_id(1), end = min((chunk + 1) * CHUNK, bin_width * bin_height);
    global uint* counts = out + chunk % height * bins;
    begin_tally(tally, bins);
    for (int i = chunk * CHUNK + get_local_id(0); i < end; i += GROUP)
        if (bin[i] >= 0) add_to_tally(tally, counts, bin[i]);
    end_tally(tally, counts, bins);
}

kernel void strips_cpu(global const int* bin, int bin_width, int bin_height, global uint* out, int height,
                       int bins, local uint* tally) {
    const int strip = get_global_id(1), pixels = bin_width * bin_height;
    global uint* counts = out + strip * bins;
    for (int i = strip_start(strip, height, pixels), end = strip_start(strip + 1, height, pixels); i < end; ++i)
        if (bin[i] >= 0) ++counts[bin[i]];
}

stage uint counts(Image strips, int x) {
    uint count = 0;
    for (int y = 0; y < strips.height; ++y) count += uint_at(strips, x, y);
    return count;
}

// Adds up each block of bins, so that a cumulative count takes a few hundred additions at most.
stage uint blocks(Image counts, int x) {
    uint count = 0;
    for (int i = x * BLOCK; i < min((x + 1) * BLOCK, counts.width); ++i) count += uint_at(counts, i, 0);
    return count;
}

stage uint histogram(Image counts, Image blocks, int x,
                     bool cumulative  // = off Each bin also counts the values in the bins before it
) {
    uint count = uint_at(counts, x, 0);
    if (!cumulative) return count;
    for (int i = 0; i < x / BLOCK; ++i) count += uint_at(blocks, i, 0);
    for (int i = x / BLOCK * BLOCK; i < x; ++i) count += uint_at(counts, i, 0);
    return count;
}
