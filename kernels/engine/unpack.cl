// Turns a frame, packed as its decoder gave it, into the floats that a chain reads.
// The engine defines TO_TYPE as float or float4, and TO_IMAGE as 1 or 0. It also defines YUV, or for a CPU
// YUV_VECTORS, or else SAMPLE, WHITE and CHANNELS.
//
// In YUV both sides are even. `luma` scales and offsets Y. `blue` and `red` are what one step of each chroma
// adds to the colour. Each sample of chroma lies between two rows, at the left pixel of a pair.
#include "pixels.h"

#define JOIN(to, from) to##_from_##from
#define CONVERT(to, from) JOIN(to, from)

#if TO_IMAGE
#define Destination write_only image2d_t
#define PUT(x, y, pixel) write_imagef(out, (int2)(x, y), pixel)
#else
#define Destination global TO_TYPE* restrict
#define PUT(x, y, pixel) out[(y) * pitch + (x)] = (pixel)
#endif

// The row of chroma that has a quarter of the say in row y. Row y / 2 has the rest.
INLINE int far_row(int y, int down) {
    const int near = y / 2;
    return y % 2 == 0 ? (near > 0 ? near - 1 : near) : (near + 1 < down ? near + 1 : near);
}

#if defined(YUV)

// About zero, between two columns, which are the same for an even pixel.
INLINE float chroma(global const uchar* near, global const uchar* far, int left, int right) {
    return 0.375f * (near[left] + near[right]) + 0.125f * (far[left] + far[right]) - 128;
}

kernel void unpack(global const uchar* restrict in, Destination out, int pitch, int width, int height, float2 luma,
                   float4 blue, float4 red) {
    const int x = get_global_id(0), y = get_global_id(1), across = width / 2, down = height / 2;
    if (x >= width || y >= height) return;
    const int near = y / 2 * across, far = far_row(y, down) * across, left = x >> 1, right = min((x + 1) >> 1, across - 1);
    global const uchar *blues = in + width * height, *reds = blues + across * down;
    const float u = chroma(blues + near, blues + far, left, right), v = chroma(reds + near, reds + far, left, right);
    const float grey = in[y * width + x] * luma.x + luma.y;
    const float4 colour = (float4)(saturate(grey + u * blue.xyz + v * red.xyz), 1.0f);
    PUT(x, y, CONVERT(TO_TYPE, float4)(colour));
}

#elif defined(YUV_VECTORS)

typedef union {
    float16 all;
    float at[16];
} Lanes;

// Chroma, about zero, for 16 pixels. Only the first `pairs` samples are in the row; past them, the last repeats.
INLINE float16 chroma(global const uchar* near, global const uchar* far, int pairs) {
    const float8 own = 0.75f * convert_float8(vload8(0, near)) + 0.25f * convert_float8(vload8(0, far));
    const float8 next = (float8)(own.s1234, own.s567, 0.75f * near[8] + 0.25f * far[8]);
    const float8 between = (int8)(1, 2, 3, 4, 5, 6, 7, 8) < pairs ? 0.5f * (own + next) : own;
    return ((float16)(own, between)).s08192a3b4c5d6e7f - 128;
}

INLINE Lanes saturated(float16 v) {
    v = v > 0.0f ? v : (float16)(0.0f);
    return (Lanes){v < 1.0f ? v : (float16)(1.0f)};
}

// A work-item takes 16 pixels of a row, as vectors, and may read past the row's end.
kernel void unpack(global const uchar* restrict in, global TO_TYPE* restrict out, int pitch, int width,
                   int height, float2 luma, float4 blue, float4 red) {
    const int x = 16 * get_global_id(0), y = get_global_id(1), across = width / 2, down = height / 2;
    if (x >= width || y >= height) return;
    const int near = y / 2, far = far_row(y, down);
    global const uchar* blues = in + width * height + x / 2;
    global const uchar* reds = blues + across * down;
    const float16 u = chroma(blues + near * across, blues + far * across, across - x / 2);
    const float16 v = chroma(reds + near * across, reds + far * across, across - x / 2);
    const float16 grey = convert_float16(vload16(0, in + y * width + x)) * luma.x + luma.y;
    const Lanes r = saturated(grey + v * red.x), g = saturated(grey + u * blue.y + v * red.y);
    const Lanes b = saturated(grey + u * blue.z);
#pragma unroll
    for (int i = 0; i < 16; ++i)
        if (x + i < width) out[y * pitch + x + i] = CONVERT(TO_TYPE, float4)((float4)(r.at[i], g.at[i], b.at[i], 1.0f));
}

#else

kernel void unpack(global const SAMPLE* restrict in, Destination out, int pitch, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    global const SAMPLE* pixel = in + (y * width + x) * CHANNELS;
#if CHANNELS == 1
    PUT(x, y, CONVERT(TO_TYPE, float)(pixel[0] / WHITE));
#else
    PUT(x, y, CONVERT(TO_TYPE, float4)((float4)(pixel[0], pixel[1], pixel[2], pixel[3]) / WHITE));
#endif
}

#endif
