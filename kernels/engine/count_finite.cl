// This kernel samples a picture and counts the finite values in each channel. Each work-item reads SAMPLES pixels
// and writes its own counts. The engine defines SAMPLES.
//
// The numbers are floats, or else half floats. `row_step`, `pixel_step` and `channel_step` are distances in numbers.
kernel void count_finite(global const uint* numbers, int are_halves, int channels, int row_step, int pixel_step,
                         int channel_step, int width, int height, global uint4* counts, int first_count) {
    const uint item = get_global_id(0), area = width * height, all = get_global_size(0) * SAMPLES;
    const uint exponent = are_halves ? 0x7c00u : 0x7f800000u;
    uint count[4] = {0, 0, 0, 0};
    for (uint i = item * SAMPLES; i < (item + 1) * SAMPLES && i < area; ++i) {
        // Steps of the golden ratio spread the samples evenly, and never line up with a pattern of rows or columns.
        const uint place = area <= all ? i : mul_hi(i * 2654435769u, area);
        size_t at = (size_t)(place / width) * row_step + place % width * pixel_step;
        for (int c = 0; c < channels; ++c, at += channel_step) {
            // We test the exponent's bits, because a compiler may assume that every float is finite.
            const uint bits = are_halves ? ((global const ushort*)numbers)[at] : numbers[at];
            count[c] += (bits & exponent) != exponent;
        }
    }
    counts[first_count + item] = (uint4)(count[0], count[1], count[2], count[3]);
}
