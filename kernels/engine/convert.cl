// This kernel copies a picture from one pixel type or kind of memory to another. A plain OpenCL kernel chooses its
// own types, so its inputs and output may need converting.
//
// The engine defines the pixel types FROM_TYPE and TO_TYPE, and their layouts as DEFINE_FROM and DEFINE_TO. It defines
// FROM_IMAGE and TO_IMAGE as 1 for an image and 0 for a buffer. CONVERTED_PIXEL turns what is loaded into what is
// stored. If a side holds other numbers than its type's own, such as bytes, it also has these:
//
//   NUMBER      the type of each number, which IS_WHOLE and IS_SIGNED describe
//   CHANNELS    a letter for each number of a pixel: r, g, b or a; y for grey; or x for one that is unused
//   WHITE       the number that stands for 1
#include "storage.h"

DEFINE_FROM
DEFINE_TO

#define JOIN(to, from) to##_from_##from
#define CONVERT(to, from) JOIN(to, from)
#define NAME(a, b, c) a##b##c
#define SATURATING(type) NAME(convert_, type, _sat_rte)

#if FROM_IMAGE
#define Source read_only image2d_t
#elif defined(FROM_NUMBER)
#define Source global const FROM_NUMBER* restrict
#else
#define Source global const from_element* restrict
#endif

#if TO_IMAGE
#define Destination write_only image2d_t
#elif defined(TO_NUMBER)
#define Destination global TO_NUMBER* restrict
#else
#define Destination global to_element* restrict
#endif

#if FROM_IMAGE
#define Loaded float4
#else
#define Loaded FROM_TYPE
#endif

#if TO_IMAGE || defined(TO_NUMBER)
#define Stored float4
#else
#define Stored TO_TYPE
#endif

INLINE Loaded load(Source in, int x, int y, int pitch) {
#if FROM_IMAGE && FROM_IS_WHOLE && FROM_IS_SIGNED
    return convert_float4(read_imagei(in, (int2)(x, y))) / FROM_WHITE;
#elif FROM_IMAGE && FROM_IS_WHOLE
    return convert_float4(read_imageui(in, (int2)(x, y))) / FROM_WHITE;
#elif FROM_IMAGE && defined(FROM_NUMBER)
    return read_imagef(in, (int2)(x, y)) / FROM_WHITE;
#elif FROM_IMAGE
    return read_imagef(in, (int2)(x, y));
#elif defined(FROM_NUMBER)
    const int count = sizeof(FROM_CHANNELS) - 1;
    float4 colour = (float4)(0.0f, 0.0f, 0.0f, 1.0f);
#pragma unroll
    for (int i = 0; i < count; ++i) {
        const float value = (float)in[((size_t)y * pitch + x) * count + i] / FROM_WHITE;
        const char letter = FROM_CHANNELS[i];
        if (letter == 'y') return CONVERT(FROM_TYPE, float)(value);
        colour = (int4)('r', 'g', 'b', 'a') == (int)letter ? value : colour;
    }
    return CONVERT(FROM_TYPE, float4)(colour);
#else
    return from_load(PIXEL_IN(from, in, pitch, x, y), pitch);
#endif
}

INLINE void store(Destination out, int x, int y, int pitch, Stored pixel) {
#if TO_IMAGE && TO_IS_WHOLE && TO_IS_SIGNED
    write_imagei(out, (int2)(x, y), convert_int4_sat_rte(pixel * TO_WHITE));
#elif TO_IMAGE && TO_IS_WHOLE
    write_imageui(out, (int2)(x, y), convert_uint4_sat_rte(pixel * TO_WHITE));
#elif TO_IMAGE && defined(TO_NUMBER)
    write_imagef(out, (int2)(x, y), pixel * TO_WHITE);
#elif TO_IMAGE
    write_imagef(out, (int2)(x, y), pixel);
#elif defined(TO_NUMBER)
    const int count = sizeof(TO_CHANNELS) - 1;
    const float4 levels = pixel * TO_WHITE;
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
    to_store(PIXEL_IN(to, out, pitch, x, y), pitch, pixel);
#endif
}

kernel void convert(Source in, int in_pitch, Destination out, int out_pitch, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) store(out, x, y, out_pitch, CONVERTED_PIXEL(load(in, x, y, in_pitch)));
}
