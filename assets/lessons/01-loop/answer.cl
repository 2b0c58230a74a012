//@ format = 1

kernel void mirror(global const float4* in,
    global float4* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int from = min(x, width - 1 - x);
    out[y * width + x] = in[y * width + from];
}
