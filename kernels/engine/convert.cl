// This kernel copies a picture from one pixel type or kind of memory to another. A plain OpenCL kernel chooses its
// own types, so its inputs and output may need converting.
//
// The engine defines the pixel types FROM_TYPE and TO_TYPE. It defines FROM_IMAGE and TO_IMAGE as 1 for an image
// and 0 for a buffer.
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

kernel void convert(
#if FROM_IMAGE
    read_only image2d_t in,
#else
    global const FROM_TYPE* restrict in,
#endif
    int in_pitch,
#if TO_IMAGE
    write_only image2d_t out,
#else
    global TO_TYPE* restrict out,
#endif
    int out_pitch, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
#if FROM_IMAGE
    const TO_TYPE pixel = CONVERT(TO_TYPE, float4)(read_imagef(in, (int2)(x, y)));
#else
    const TO_TYPE pixel = CONVERT(TO_TYPE, FROM_TYPE)(in[y * in_pitch + x]);
#endif
#if TO_IMAGE
    write_imagef(out, (int2)(x, y), CONVERT(float4, TO_TYPE)(pixel));
#else
    out[y * out_pitch + x] = pixel;
#endif
}
