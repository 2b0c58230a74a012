// This is a plain OpenCL kernel on buffers, which hold the pixels row
// after row, with no padding. It runs once for each pixel of its output.
// For one channel, use float instead of float4.

//@ format = 1
//@ about = "Mixes the picture with its mirror image"

kernel void STARTER(global const float4* in, global float4* out,
                    int width, int height,
                    float share  // = 0.5 [0, 1] Of the mirror image
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int row = y * width;
    out[row + x] = mix(in[row + x], in[row + (width - 1 - x)], share);
}
