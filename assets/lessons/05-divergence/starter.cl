//@ format = 1

// Folds the tones: up, down, and up again.
kernel void fold(global const float* in,
    global float* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float v = in[y * width + x];
    float f;
    if (v < 0.25f)
        f = 4.0f * v;
    else if (v < 0.5f)
        f = 2.0f - 4.0f * v;
    else
        f = 2.0f * v - 1.0f;
    out[y * width + x] = f;
}
