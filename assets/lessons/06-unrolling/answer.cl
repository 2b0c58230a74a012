//@ format = 1

// Whole fours first, then the up to three that are left.
kernel void trail(global const float* in,
    global float* out, int width,
    int taps  // = 8 [1, 32] Pixels in the mean
) {
    const int x = get_global_id(0), y = get_global_id(1);
    global const float* row = in + y * width;
    const int last = width - 1;
    float sum = 0.0f;
    int i = 0;
    for (; i + 4 <= taps; i += 4) {
        sum += row[min(x + i, last)];
        sum += row[min(x + i + 1, last)];
        sum += row[min(x + i + 2, last)];
        sum += row[min(x + i + 3, last)];
    }
    for (; i < taps; ++i) sum += row[min(x + i, last)];
    out[y * width + x] = sum / taps;
}
