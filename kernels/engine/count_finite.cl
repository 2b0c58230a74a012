// This kernel samples a picture and counts the finite values in each channel. Each work-item reads SAMPLES pixels
// and writes its own counts. The engine defines SAMPLES.

kernel void count_finite(global const uint* pixels, int channels, int pitch, int width, int height,
                         global uint4* counts, int first_count) {
    const uint item = get_global_id(0), area = width * height, all = get_global_size(0) * SAMPLES;
    uint count[4] = {0, 0, 0, 0};
    for (uint i = item * SAMPLES; i < (item + 1) * SAMPLES && i < area; ++i) {
        // Steps of the golden ratio spread the samples evenly, and never line up with a pattern of rows or columns.
        const uint place = area <= all ? i : mul_hi(i * 2654435769u, area);
        global const uint* pixel = pixels + ((size_t)(place / width) * pitch + place % width) * channels;
        // We test the exponent's bits, because a compiler may assume that every float is finite.
        for (int c = 0; c < channels; ++c) count[c] += (pixel[c] & 0x7f800000u) != 0x7f800000u;
    }
    counts[first_count + item] = (uint4)(count[0], count[1], count[2], count[3]);
}
