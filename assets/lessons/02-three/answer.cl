//@ format = 1

kernel void interpolate(global const float* in,
    global float* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    global const float* row = in + y * width;
    const int left = x / 2;
    const int right = min(left + 1, width - 1);
    out[y * width + x] =
        mix(row[left], row[right], 0.5f * (x % 2));
}

kernel void colour(global const float* in,
    global float4* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float v = in[y * width + x];
    out[y * width + x] = (float4)(v, v * v, 1.0f - v, 1.0f);
}

kernel void average(global const float4* in,
    global float4* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int next = min(x + 1, width - 1);
    out[y * width + x] =
        0.5f * (in[y * width + x] + in[y * width + next]);
}
