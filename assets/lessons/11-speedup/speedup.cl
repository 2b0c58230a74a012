//@ format = 1

// A lens out of focus: the mean of a disc, with the edge
// repeated. src/lessons/baselines/disc.cpp has the same in C++, twice.

//@ lens.clear = false
kernel void lens(global const float4* in,
    global float4* out, int width, int height,
    int radius  // = 3 [0, 12] Of the disc, in pixels
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int r = radius;
    float4 sum = 0.0f;
    float count = 0.0f;
    for (int dy = -r; dy <= r; ++dy) {
        const int row = clamp(y + dy, 0, height - 1);
        for (int dx = -r; dx <= r; ++dx)
            if (dx * dx + dy * dy <= r * r) {
                sum += in[row * width +
                          clamp(x + dx, 0, width - 1)];
                count += 1.0f;
            }
    }
    out[y * width + x] = sum / count;
}
