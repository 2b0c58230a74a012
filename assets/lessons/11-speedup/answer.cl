//@ format = 1

kernel void bright(global const float4* in,
    global float4* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float4 c = in[y * width + x];
    const float4 light = (c * c) * (c * c);
    out[y * width + x] = (float4)(light.xyz, 0.0f);
}

kernel void across(global const float4* in,
    global float4* out, int width,
    int radius  // = 3 [0, 16] How far the glow spreads
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int u = x - radius; u <= x + radius; ++u)
        sum += in[y * width + clamp(u, 0, width - 1)];
    out[y * width + x] = sum / (float)(2 * radius + 1);
}

// The addition reads only its own pixel, so it shares a
// launch with the blur down.
kernel void glow(global const float4* in,
    global const float4* picture,
    global float4* out, int width, int height,
    int radius  // = 3 [0, 16]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int v = y - radius; v <= y + radius; ++v)
        sum += in[clamp(v, 0, height - 1) * width + x];
    out[y * width + x] = picture[y * width + x] +
                         sum / (float)(2 * radius + 1);
}
