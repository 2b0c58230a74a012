// This is a plain OpenCL kernel on images. It runs once for each pixel of
// its output. Apart from the last parameter, it has the form that FFmpeg's
// program_opencl filter takes.

//@ format = 1
//@ about = "Ripples the picture from side to side"

kernel void STARTER(write_only image2d_t out, unsigned int frame,
                    read_only image2d_t in,
                    float depth  // = 8 [0, 50] Of the ripples, in pixels
) {
    const sampler_t edges = CLK_NORMALIZED_COORDS_FALSE |
                            CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const int2 here = (int2)(get_global_id(0), get_global_id(1));
    const int shift = (int)(depth * sin(here.y / 12.0f + frame / 10.0f));
    const float4 colour = read_imagef(in, edges, here + (int2)(shift, 0));
    write_imagef(out, here, colour);
}
