// Copies a picture between layouts, for plain kernels, which name their own. The engine defines
// FROM_TYPE and TO_TYPE, and FROM_IMAGE and TO_IMAGE as 1 or 0.
#include "pixels.h"

#define JOIN(to, from) to##_from_##from
#define CONVERT(to, from) JOIN(to, from)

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
