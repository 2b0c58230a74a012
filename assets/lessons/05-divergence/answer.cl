//@ format = 1

// The narrowest case comes last, so that it overrides.
kernel void fold(global const float* in,
    global float* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float v = in[y * width + x];
    float f = 2.0f * v - 1.0f;
    f = select(f, 2.0f - 4.0f * v, v < 0.5f);
    f = select(f, 4.0f * v, v < 0.25f);
    out[y * width + x] = f;
}
