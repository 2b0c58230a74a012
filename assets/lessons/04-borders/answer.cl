//@ format = 1

//@ pad.clear = false
kernel void pad(global const float4* in,
    int in_width, int in_height,
    global float4* out, int width,
    int radius  // = 4 [1, 12] Pixels to each side
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int u = clamp(x - radius, 0, in_width - 1);
    const int v = clamp(y - radius, 0, in_height - 1);
    out[y * width + x] = in[v * in_width + u];
}

// Pixel (x, y) lies at (x + radius, y + radius) in `in`.
//@ streak.clear = false
kernel void streak(global const float4* in, int in_width,
    global float4* out, int width,
    int radius  // = 4 [1, 12]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int d = 0; d <= 2 * radius; ++d)
        sum += in[(y + d) * in_width + x + d];
    out[y * width + x] = sum / (float)(2 * radius + 1);
}
