//@ format = 1

// The sum of each row, as a picture one pixel wide.
kernel void total(global const float* in, int in_width,
    global float* out
) {
    const int y = get_global_id(1);
    float sum = 0.0f;
    for (int x = 0; x < in_width; ++x)
        sum += in[y * in_width + x];
    out[y] = sum;
}
