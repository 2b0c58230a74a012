// The least and greatest finite value in each band of a buffer; the host joins the bands.
// Colour counts by its luminance. `channels` is 1 or 4 for floats, and 0 for RGBA8.
#include "pixels.h"

kernel void range(global const float* in, int channels, int pitch, int width, int height, global float2* bands) {
    const int band = get_global_id(0), count = get_global_size(0);
    const int pixels = width * height, share = (pixels + count - 1) / count;
    float low = INFINITY, high = -INFINITY;
    const int first = band * share, last = min(first + share, pixels);
    for (int i = first, x = first % width, y = first / width; i < last; ++i) {
        const int at = y * pitch + x;
        const float v = channels == 1   ? in[at]
                        : channels == 4 ? float_from_float4(vload4(at, in))
                                        : float_from_Rgba8(((global const Rgba8*)in)[at]);
        if (fabs(v) < INFINITY) {
            low = v < low ? v : low;
            high = v > high ? v : high;
        }
        if (++x == width) x = 0, ++y;
    }
    bands[band] = (float2)(low, high);
}
