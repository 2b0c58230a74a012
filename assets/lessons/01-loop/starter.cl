//@ format = 1

// Mirrors the left half onto the right.
kernel void mirror(global const float4* in,
    global float4* out, int width, int height
) {
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) {
            const int from = min(x, width - 1 - x);
            out[y * width + x] = in[y * width + from];
        }
}
