// Plain kernels on buffers.

kernel void scale(global const float* in, global float* out, int width, int height, float gain, int offset) {
    const int i = get_global_id(1) * width + get_global_id(0);
    out[i] = gain * in[i] + offset;
}

kernel void tint(global const float4* restrict in, global float4* restrict out, int width, float time,
                 float4 colour,  // = #ff8000
                 int2 shift,     // = 0 [0, 3]
                 int mode        // = multiply [multiply, add]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float4 pixel = in[max(y - shift.y, 0) * width + max(x - shift.x, 0)];
    out[y * width + x] = (mode == 0 ? pixel * colour : pixel + colour) + time;
}

kernel void only_the_top(global const float* in, global float* out, int width) {
    if (get_global_id(1) == 0) out[get_global_id(0)] = in[get_global_id(0)];
}
