// These kernels convert a frame from a video decoder into the floats that a chain reads.
//
// The engine defines TO_TYPE as float or float4, TO_IMAGE as 1 or 0, and SAMPLE as the type of a stored sample. For
// interleaved pixels it also defines WHITE, CHANNELS and IS_DATA. For YUV it defines PLANES, or PLANES_BY_VECTORS for the
// common formats on a CPU, and describes the format with BITS, HALF_WIDTH, HALF_HEIGHT, FIELDS, ALPHA and CLAMPS.
//
// In YUV, the width or height must be even if chroma is subsampled in that direction. `luma` holds the scale and
// the offset of Y. `blue` and `red` are the colours that one step of each chroma plane adds. A subsampled chroma
// sample lies at the left pixel of a pair, halfway between two rows of the same field.
//
// `out` holds the rows from `top` on.
#include "storage.h"

#define JOIN(to, from) to##_from_##from
#define CONVERT(to, from) JOIN(to, from)

#if TO_IMAGE
#define Destination write_only image2d_t
#define PUT(x, y, pixel) write_imagef(out, (int2)(x, y), pixel)
#else
#define Destination global TO_TYPE* restrict
#define PUT(x, y, pixel) out[((y) - top) * pitch + (x)] = (pixel)
#endif

#ifdef BITS

#define NEUTRAL (1 << (BITS - 1))

// Returns the two chroma rows that row y is interpolated from. The first has a weight of 3/4 and the second of 1/4.
// Both belong to the same field as row y.
INLINE int2 chroma_rows(int y, int down) {
    if (!HALF_HEIGHT) return (int2)(y, y);
    const int line = y / FIELDS, own = line / 2 * FIELDS + y % FIELDS, near = own < down ? own : own - FIELDS;
    const int far = near + (line % 2 == 0 ? -FIELDS : FIELDS);
    return (int2)(near, far >= 0 && far < down ? far : near);
}

#endif

#if defined(PLANES)

// Interpolates chroma between two rows and two columns, and centres it on zero. `left` equals `right` if the pixel
// has a sample in its own column.
INLINE float chroma(global const SAMPLE* near, global const SAMPLE* far, int left, int right) {
    return 0.375f * (near[left] + near[right]) + 0.125f * (far[left] + far[right]) - NEUTRAL;
}

kernel void unpack(global const SAMPLE* restrict in, Destination out, int pitch, int width, int height, int top,
                   float2 luma, float4 blue, float4 red) {
    const int x = get_global_id(0), y = top + get_global_id(1), across = width >> HALF_WIDTH, down = height >> HALF_HEIGHT;
    if (x >= width || y >= height) return;
    const int2 rows = chroma_rows(y, down) * across;
    const int left = x >> HALF_WIDTH, right = min((x + HALF_WIDTH) >> HALF_WIDTH, across - 1);
    global const SAMPLE *blues = in + width * height, *reds = blues + across * down, *alphas = reds + across * down;
    const float u = chroma(blues + rows.x, blues + rows.y, left, right), v = chroma(reds + rows.x, reds + rows.y, left, right);
    const float grey = in[y * width + x] * luma.x + luma.y;
    const float alpha = ALPHA ? alphas[y * width + x] / ((1 << BITS) - 1.0f) : 1.0f;
    const float3 rgb = grey + u * blue.xyz + v * red.xyz;
    const float4 colour = (float4)(CLAMPS ? saturate(rgb) : rgb, alpha);
    PUT(x, y, CONVERT(TO_TYPE, float4)(colour));
}

#elif defined(PLANES_BY_VECTORS)

typedef union {
    float16 all;
    float at[16];
} Lanes;

// Interpolates chroma for 16 pixels, and centres it on zero. Only the first `pairs` samples lie within the row, so
// the last of those is repeated.
INLINE float16 chroma(global const SAMPLE* near, global const SAMPLE* far, int pairs) {
    const float8 own = 0.75f * convert_float8(vload8(0, near)) + 0.25f * convert_float8(vload8(0, far));
    const float8 next = (float8)(own.s1234, own.s567, 0.75f * near[8] + 0.25f * far[8]);
    const float8 between = (int8)(1, 2, 3, 4, 5, 6, 7, 8) < pairs ? 0.5f * (own + next) : own;
    return ((float16)(own, between)).s08192a3b4c5d6e7f - NEUTRAL;
}

INLINE Lanes saturated(float16 v) {
    v = v > 0.0f ? v : (float16)(0.0f);
    return (Lanes){v < 1.0f ? v : (float16)(1.0f)};
}

// Each work-item uses vectors to unpack 16 pixels of a row. It may read past the end of the row.
kernel void unpack(global const SAMPLE* restrict in, global TO_TYPE* restrict out, int pitch, int width,
                   int height, int top, float2 luma, float4 blue, float4 red) {
    const int x = 16 * get_global_id(0), y = top + get_global_id(1), across = width / 2, down = height >> HALF_HEIGHT;
    if (x >= width || y >= height) return;
    const int2 rows = chroma_rows(y, down) * across;
    global const SAMPLE* blues = in + width * height + x / 2;
    global const SAMPLE* reds = blues + across * down;
    const float16 u = chroma(blues + rows.x, blues + rows.y, across - x / 2);
    const float16 v = chroma(reds + rows.x, reds + rows.y, across - x / 2);
    const float16 grey = convert_float16(vload16(0, in + y * width + x)) * luma.x + luma.y;
    const Lanes r = saturated(grey + v * red.x), g = saturated(grey + u * blue.y + v * red.y);
    const Lanes b = saturated(grey + u * blue.z);
#pragma unroll
    for (int i = 0; i < 16; ++i)
        if (x + i < width) PUT(x + i, y, CONVERT(TO_TYPE, float4)((float4)(r.at[i], g.at[i], b.at[i], 1.0f)));
}

#else

kernel void unpack(global const SAMPLE* restrict in, Destination out, int pitch, int width, int height, int top) {
    const int x = get_global_id(0), y = top + get_global_id(1);
    if (x >= width || y >= height) return;
    global const SAMPLE* pixel = in + (y * width + x) * CHANNELS;
#if IS_DATA
    for (int channel = 0; channel < CHANNELS; ++channel)
        ((global float*)out)[((size_t)(y - top) * CHANNELS + channel) * pitch + x] = pixel[channel] / WHITE;
#elif CHANNELS == 1
    PUT(x, y, CONVERT(TO_TYPE, float)(pixel[0] / WHITE));
#else
    PUT(x, y, CONVERT(TO_TYPE, float4)((float4)(pixel[0], pixel[1], pixel[2], pixel[3]) / WHITE));
#endif
}

#endif
