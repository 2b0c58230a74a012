//@ format = 1

kernel void planes(global const float4* in,
    int in_width, int in_height, global float* out
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int p = y * in_width + x;
    const int plane = in_width * in_height;
    const float4 c = in[p];
    out[p] = c.x;
    out[plane + p] = c.y;
    out[2 * plane + p] = c.z;
}

kernel void rotate_hue(global const float* in, int in_width,
    global float4* out, int width, int height
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int p = y * width + x;
    const int plane = width * height;
    const float r = in[p];
    const float g = in[plane + p];
    const float b = in[2 * plane + p];
    out[p] = (float4)(g, b, r, 1.0f);
}
