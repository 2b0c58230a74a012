//@ format = 1

// One small step towards a brighter picture.
kernel void brighten(global const float4* in,
    global float4* out, int width,
    int steps  // = 16 [1, 256] How many steps in all
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float rate = 1.5f / steps;
    float4 v = in[y * width + x];
    v += rate * v * (1.0f - v);
    out[y * width + x] = v;
}
