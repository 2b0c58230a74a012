//@ format = 1

float pixel(global const float* in, int w, int h,
            int x, int y) {
    return in[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)];
}

kernel void spread(global const float* in,
    global float* out, int width, int height
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int w = width, h = height;
    const int i = get_local_id(0), j = get_local_id(1);
    const int left = x - i - 2, top = y - j - 2;

    local float tile[20][20];
    for (int v = j; v < 20; v += 16)
        for (int u = i; u < 20; u += 16)
            tile[v][u] = pixel(in, w, h, left + u, top + v);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x >= w || y >= h) return;

    // This work-item's own pixel is tile[j + 2][i + 2].
    float low = INFINITY, high = -INFINITY;
    for (int v = j; v <= j + 4; ++v)
        for (int u = i; u <= i + 4; ++u) {
            const float value = tile[v][u];
            low = min(low, value);
            high = max(high, value);
        }
    out[y * w + x] = high - low;
}
