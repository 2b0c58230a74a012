//@ format = 1

// A streak: the mean along a diagonal, with the edge
// repeated.
kernel void streak(global const float4* in,
    global float4* out, int width, int height,
    int radius  // = 4 [1, 12] Pixels to each side
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int d = -radius; d <= radius; ++d)
        sum += in[clamp(y + d, 0, height - 1) * width +
                  clamp(x + d, 0, width - 1)];
    out[y * width + x] = sum / (float)(2 * radius + 1);
}
