// This kernel copies a picture from one pixel type or kind of memory to another. A plain OpenCL kernel chooses its
// own types, so its inputs and output may need converting.
//
// The engine defines the pixel types FROM_TYPE and TO_TYPE. It defines FROM_IMAGE and TO_IMAGE as 1 for an image
// and 0 for a buffer. If a side holds other numbers than its type's own, such as bytes, it also has these:
//
//   NUMBER      the type of each number, which IS_WHOLE and IS_SIGNED describe
//   CHANNELS    a letter for each number of a pixel: r, g, b or a; y for grey; or x for one that is unused
//   WHITE       the number that stands for 1
#include "pixels.h"

#define JOIN(to, from) to##_from_##from
#define CONVERT(to, from) JOIN(to, from)

// Only plain kernels work on integer counts. Every other stage sees them as floats.
#define COUNTS(type)                                                                                 \
    INLINE float float_from_##type(type count) { return count; }                                     \
    INLINE float4 float4_from_##type(type count) { return float4_from_float(count); }                \
    INLINE type type##_from_##type(type count) { return count; }                                     \
    INLINE type type##_from_float(float v) { return convert_##type##_sat_rte(v); }                   \
    INLINE type type##_from_float4(float4 c) { return type##_from_float(float_from_float4(c)); }     \
    INLINE type type##_from_Rgba8(Rgba8 c) { return type##_from_float(float_from_Rgba8(c)); }
COUNTS(int)
COUNTS(uint)
INLINE int int_from_uint(uint count) { return convert_int_sat(count); }
INLINE uint uint_from_int(int count) { return convert_uint_sat(count); }

#define NAME(a, b, c) a##b##c
#define SATURATING(type) NAME(convert_, type, _sat_rte)

#if FROM_IMAGE
#define Source read_only image2d_t
#elif defined(FROM_NUMBER)
#define Source global const FROM_NUMBER* restrict
#else
#define Source global const FROM_TYPE* restrict
#endif

#if TO_IMAGE
#define Destination write_only image2d_t
#elif defined(TO_NUMBER)
#define Destination global TO_NUMBER* restrict
#else
#define Destination global TO_TYPE* restrict
#endif

INLINE TO_TYPE load(Source in, int x, int y, int pitch) {
#if FROM_IMAGE && FROM_IS_WHOLE && FROM_IS_SIGNED
    return CONVERT(TO_TYPE, float4)(convert_float4(read_imagei(in, (int2)(x, y))) / FROM_WHITE);
#elif FROM_IMAGE && FROM_IS_WHOLE
    return CONVERT(TO_TYPE, float4)(convert_float4(read_imageui(in, (int2)(x, y))) / FROM_WHITE);
#elif FROM_IMAGE && defined(FROM_NUMBER)
    return CONVERT(TO_TYPE, float4)(read_imagef(in, (int2)(x, y)) / FROM_WHITE);
#elif FROM_IMAGE
    return CONVERT(TO_TYPE, float4)(read_imagef(in, (int2)(x, y)));
#elif defined(FROM_NUMBER)
    const int count = sizeof(FROM_CHANNELS) - 1;
    float4 colour = (float4)(0.0f, 0.0f, 0.0f, 1.0f);
#pragma unroll
    for (int i = 0; i < count; ++i) {
        const float value = (float)in[((size_t)y * pitch + x) * count + i] / FROM_WHITE;
        const char letter = FROM_CHANNELS[i];
        if (letter == 'y') return CONVERT(TO_TYPE, float)(value);
        colour = (int4)('r', 'g', 'b', 'a') == (int)letter ? value : colour;
    }
    return CONVERT(TO_TYPE, float4)(colour);
#else
    return CONVERT(TO_TYPE, FROM_TYPE)(in[y * pitch + x]);
#endif
}

INLINE void store(Destination out, int x, int y, int pitch, TO_TYPE pixel) {
#if TO_IMAGE && TO_IS_WHOLE && TO_IS_SIGNED
    write_imagei(out, (int2)(x, y), convert_int4_sat_rte(pixel * TO_WHITE));
#elif TO_IMAGE && TO_IS_WHOLE
    write_imageui(out, (int2)(x, y), convert_uint4_sat_rte(pixel * TO_WHITE));
#elif TO_IMAGE && defined(TO_NUMBER)
    write_imagef(out, (int2)(x, y), pixel * TO_WHITE);
#elif TO_IMAGE
    write_imagef(out, (int2)(x, y), CONVERT(float4, TO_TYPE)(pixel));
#elif defined(TO_NUMBER)
    const int count = sizeof(TO_CHANNELS) - 1;
    const float4 levels = CONVERT(float4, TO_TYPE)(pixel) * TO_WHITE;
#pragma unroll
    for (int i = 0; i < count; ++i) {
        const char letter = TO_CHANNELS[i];
        const float level = letter == 'g' ? levels.y : letter == 'b' ? levels.z : letter == 'a' ? levels.w : levels.x;
#if TO_IS_WHOLE
        out[((size_t)y * pitch + x) * count + i] = SATURATING(TO_NUMBER)(level);
#else
        out[((size_t)y * pitch + x) * count + i] = level;
#endif
    }
#else
    out[y * pitch + x] = pixel;
#endif
}

kernel void convert(Source in, int in_pitch, Destination out, int out_pitch, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) store(out, x, y, out_pitch, load(in, x, y, in_pitch));
}
