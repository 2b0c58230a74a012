// Kernels in the forms that FFmpeg's program_opencl and openclsrc take.

// Names that a host might be tempted to define.
#define INLINE
typedef float4 Image;
Image saturate(Image c) { return clamp(c, 0.0f, 1.0f); }

__kernel void swirl(__write_only image2d_t dst, unsigned int index, __read_only image2d_t src) {
    const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float2 p = (convert_float2(at) + 0.5f) / convert_float2(get_image_dim(dst)) - 0.5f;
    const float turn = (1 + index) * 0.3f * length(p);
    const float2 q = (float2)(p.x * cos(turn) - p.y * sin(turn), p.x * sin(turn) + p.y * cos(turn));
    write_imagef(dst, at, saturate(read_imagef(src, smooth, q + 0.5f) * (float4)(1.2f, 1.0f, 0.7f, 1.0f)));
}

__kernel void fade(__write_only image2d_t dst, unsigned int n, __read_only image2d_t first,
                   __read_only image2d_t second) {
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float4 b = read_imagef(second, nearest, at * get_image_dim(second) / get_image_dim(dst));
    write_imagef(dst, at, mix(read_imagef(first, nearest, at), b, (float)at.x / get_global_size(0) / (n + 1)));
}

__kernel void plaid(__write_only image2d_t dst, unsigned int index) {
    const int x = get_global_id(0), y = get_global_id(1);
    write_imagef(dst, (int2)(x, y), (float4)((x ^ y) % 256, (x + 9 * index) % 256, y * 255 / get_global_size(1), 255) / 255);
}
