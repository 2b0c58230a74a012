//@ format = 1

// A vignette: darker towards the corners. The kernels
// differ only in who calls `shade` for which pixels.

void shade(global const float4* in, global float4* out,
           int x, int y, int w, int h, float strength) {
    const float u = (x + 0.5f) / w - 0.5f;
    const float v = (y + 0.5f) / h - 0.5f;
    const float d = 1.0f + strength * (u * u + v * v);
    const float gain = 1.0f / (d * d);
    out[y * w + x] =
        in[y * w + x] * (float4)(gain, gain, gain, 1.0f);
}

//@ pixels.clear = false
kernel void pixels(global const float4* in,
    global float4* out, int width, int height,
    float strength  // = 3 [0, 10] How dark the corners are
) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    shade(in, out, x, y, width, height, strength);
}

//@ rows.clear = false
//@ rows.work_size = ["height", 1]
kernel void rows(global const float4* in,
    global float4* out, int width, int height,
    float strength  // = 3 [0, 10]
) {
    const int y = get_global_id(0);
    for (int x = 0; x < width; ++x)
        shade(in, out, x, y, width, height, strength);
}

//@ alone.clear = false
//@ alone.work_size = [1, 1]
kernel void alone(global const float4* in,
    global float4* out, int width, int height,
    float strength  // = 3 [0, 10]
) {
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            shade(in, out, x, y, width, height, strength);
}
