// This kernel resizes a simulation's state. The engine defines TYPE as the pixel type, and BLENDS as 1 if that type
// is made of floats. Floats are interpolated bilinearly, and other types take the nearest pixel. A state's channels
// are separate quantities, so the fourth is not treated as alpha.
#include "pixels.h"
#if BLENDS
typedef TYPE Pixel;
#include "../stages/bilinear.h"
#endif

kernel void resample(global const TYPE* restrict in, int in_pitch, int in_width, int in_height,
                     global TYPE* restrict out, int out_pitch, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    // If the size is unchanged, every bit must be preserved, even in a NaN.
    if (width == in_width && height == in_height) {
        out[y * out_pitch + x] = in[y * in_pitch + x];
        return;
    }
    const float u = clamp((x + 0.5f) * in_width / width - 0.5f, 0.0f, in_width - 1.0f);
    const float v = clamp((y + 0.5f) * in_height / height - 0.5f, 0.0f, in_height - 1.0f);
#if BLENDS
    const int left = (int)u, right = min(left + 1, in_width - 1), top = (int)v;
    global const TYPE *upper = in + top * in_pitch, *lower = in + min(top + 1, in_height - 1) * in_pitch;
    out[y * out_pitch + x] = between(upper[left], upper[right], lower[left], lower[right], u - left, v - top);
#else
    out[y * out_pitch + x] = in[(int)(v + 0.5f) * in_pitch + (int)(u + 0.5f)];
#endif
}
