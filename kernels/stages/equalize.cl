// This stage equalises the histogram. It replaces each luminance by the fraction of pixels that are no brighter.
//
//   in -> bin -> strips -> histogram -> running -> equalize

//@ format = 1
//@ about = "Spreads the luminance evenly from 0 to 1, by its histogram"
//@ strips.size = ["bins", "min(input_height, 256)"]
//@ strips.work_size = ["input_width", "ceil(input_height / 8)"]
//@ strips.group_size = [64, 1]
//@ strips.buffers = { tally = "bins" }
//@ strips.slices = true
//@ strips.on_cpu = "strips_cpu"
//@ strips_cpu.work_size = [1, "height"]
//@ strips_cpu.group_size = [1, 1]
//@ histogram.size = ["input_width", 1]
//@ units = "none"
//@ split = "data"

// Finds the bin of each pixel. A missing or fully transparent pixel gets -1, and is not counted.
stage float bin(Image in, int x, int y,
                RangeMin min,  // Where the first bin starts
                RangeMax max,  // Where the last bin ends
                int bins       // = 256 [2, 4096] Steps in the histogram
) {
    const float value = value_at(in, x, y);
    const float place = floor(saturate((value - min) * (max == min ? 0.0f : 1.0f / (max - min))) * bins);
    return value != value || colour_at(in, x, y).w <= 0.0f ? -1.0f : place < bins ? place : bins - 1;
}

// Each row of the output is the histogram of one part of the picture. Counting writes to scattered addresses, which
// a pixel stage cannot do, so this is a plain kernel. A work-group counts a block of 64 by 8 pixels in local
// memory, and then adds its counts to one of the rows.
kernel void strips(global const float* bin, int bin_width, int bin_height, global uint* out, int height, int bins,
                   local uint* tally) {
    const int x = get_global_id(0), block = get_global_id(1), me = get_local_id(0);
    for (int i = me; i < bins; i += 64) tally[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = 8 * block; y < min(8 * block + 8, bin_height); ++y) {
        const float place = x < bin_width ? bin[y * bin_width + x] : -1.0f;
        if (place >= 0.0f) atomic_inc(tally + (int)place);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    global uint* counts = out + (block + x / 64) % height * bins;
    for (int i = me; i < bins; i += 64)
        if (tally[i] != 0) atomic_add(counts + i, tally[i]);
}

// On a CPU, each row of the output belongs to a single work-item, so counting needs no atomics.
kernel void strips_cpu(global const float* bin, int bin_width, int bin_height, global uint* out, int height,
                       int bins, local uint* tally) {
    const long strip = get_global_id(1), pixels = (long)bin_width * bin_height;
    global uint* counts = out + strip * bins;
    for (long i = pixels * strip / height, end = pixels * (strip + 1) / height; i < end; ++i)
        if (bin[i] >= 0.0f) ++counts[(int)bin[i]];
}

stage float histogram(Image strips, int x) {
    int count = 0;
    for (int y = 0; y < strips.height; ++y) count += (int)value_at(strips, x, y);
    return count;
}

// Returns the fraction of pixels that are in bins 0 to x. The lowest bin that has any pixels is left out, so that
// it maps to 0.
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

// Replaces the pixel's luminance. Each channel keeps its difference from the luminance, which preserves the tint.
stage Pixel equalize(Image in, Image bin, Image running, int x, int y) {
    const Pixel here = at(in, x, y), grey = grey_of(here);
    const float place = value_at(bin, x, y);
    const Pixel tint = isinf(grey) ? 0.0f : here - grey;
    const Pixel result = saturate(tint + value_at(running, (int)place, 0));
    return place < 0.0f ? here : keep_alpha(result, here);
}
