//@ format = 1

// Moves each row's light pixels to its left end, in order.
// The rest of the output stays black.
kernel void pack(global const float* in,
    global float* out, int width,
    float level  // = 0.4 [0, 1] Lighter pixels are kept
) {
    const int row = get_global_id(1) * width;
    int kept = 0;
    for (int x = 0; x < width; ++x) {
        const float v = in[row + x];
        if (v > level) out[row + kept++] = v;
    }
}
