//@ format = 1

// What glows: the light parts, and more so the lightest.
float4 bright_of(float4 c) {
    const float4 light = (c * c) * (c * c);
    return (float4)(light.xyz, 0.0f);
}

// The picture, plus the mean of bright_of over a square.
kernel void everything(global const float4* in,
    global float4* out, int width, int height,
    int radius  // = 3 [0, 16] How far the glow spreads
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float side = 2 * radius + 1;
    float4 sum = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx) {
            const int u = clamp(x + dx, 0, width - 1);
            const int v = clamp(y + dy, 0, height - 1);
            sum += bright_of(in[v * width + u]);
        }
    out[y * width + x] =
        in[y * width + x] + sum / (side * side);
}
