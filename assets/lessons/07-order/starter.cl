//@ format = 1

// Stores three floats for each pixel: R G B R G B ...
kernel void planes(global const float4* in,
    int in_width, int in_height, global float* out
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int p = y * in_width + x;
    const float4 c = in[p];
    out[3 * p] = c.x;
    out[3 * p + 1] = c.y;
    out[3 * p + 2] = c.z;
}

// Shows green as red, blue as green and red as blue.
kernel void rotate_hue(global const float* in, int in_width,
    global float4* out, int width, int height
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int p = y * width + x;
    const float r = in[3 * p];
    const float g = in[3 * p + 1];
    const float b = in[3 * p + 2];
    out[p] = (float4)(g, b, r, 1.0f);
}
