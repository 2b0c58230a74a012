//@ format = 1

float pixel(global const float* in, int w, int h,
            int x, int y) {
    return in[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)];
}

// The lightest pixel of a 5 by 5 square, less the darkest.
kernel void spread(global const float* in,
    global float* out, int width, int height
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int w = width, h = height;
    if (x >= w || y >= h) return;

    float low = INFINITY, high = -INFINITY;
    for (int v = y - 2; v <= y + 2; ++v)
        for (int u = x - 2; u <= x + 2; ++u) {
            const float value = pixel(in, w, h, u, v);
            low = min(low, value);
            high = max(high, value);
        }
    out[y * w + x] = high - low;
}
