//@ format = 1

float tent(int d, int r) {
    return (r + 1.0f - abs(d)) / ((r + 1) * (r + 1));
}

kernel void across(global const float4* in,
    global float4* out, int width,
    int radius  // = 4 [0, 16] Pixels to each side
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int dx = -radius; dx <= radius; ++dx) {
        const int u = clamp(x + dx, 0, width - 1);
        sum += tent(dx, radius) * in[y * width + u];
    }
    out[y * width + x] = sum;
}

kernel void down(global const float4* in,
    global float4* out, int width, int height,
    int radius  // = 4 [0, 16]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy) {
        const int v = clamp(y + dy, 0, height - 1);
        sum += tent(dy, radius) * in[v * width + x];
    }
    out[y * width + x] = sum;
}
