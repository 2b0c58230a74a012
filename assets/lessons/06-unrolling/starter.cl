//@ format = 1

// The mean of `taps` pixels, from this one rightwards.
kernel void trail(global const float* in,
    global float* out, int width,
    int taps  // = 8 [1, 32] Pixels in the mean
) {
    const int x = get_global_id(0), y = get_global_id(1);
    global const float* row = in + y * width;
    const int last = width - 1;
    float sum = 0.0f;
    for (int i = 0; i < taps; i += 4) {
        sum += row[min(x + i, last)];
        sum += row[min(x + i + 1, last)];
        sum += row[min(x + i + 2, last)];
        sum += row[min(x + i + 3, last)];
    }
    out[y * width + x] = sum / taps;
}
