// This kernel resizes a simulation's state. The engine defines TYPE as the pixel type, its layout as DEFINE_STATE, and
// BLENDS as 1 if that type is made of floats. Floats are interpolated bilinearly, and other types take the nearest
// pixel. A state's channels are separate quantities, so the fourth is not treated as alpha.

#include "storage.h"

DEFINE_STATE
#define IN(x, y) state_load(PIXEL_IN(state, in, in_pitch, x, y), in_pitch)

#if BLENDS
typedef TYPE Pixel;
#include "../stages/bilinear.h"
#endif

kernel void resample(global const state_element* restrict in, int in_pitch, int in_width, int in_height,
                     global state_element* restrict out, int out_pitch, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    global state_element* pixel = PIXEL_IN(state, out, out_pitch, x, y);
    // If the size is unchanged, every bit must be preserved, even in a NaN.
    if (width == in_width && height == in_height) {
        state_store(pixel, out_pitch, IN(x, y));
        return;
    }
    const float u = clamp((x + 0.5f) * in_width / width - 0.5f, 0.0f, in_width - 1.0f);
    const float v = clamp((y + 0.5f) * in_height / height - 0.5f, 0.0f, in_height - 1.0f);
#if BLENDS
    const int left = (int)u, right = min(left + 1, in_width - 1), top = (int)v, bottom = min(top + 1, in_height - 1);
    state_store(pixel, out_pitch,
                between(IN(left, top), IN(right, top), IN(left, bottom), IN(right, bottom), u - left, v - top));
#else
    state_store(pixel, out_pitch, IN((int)(u + 0.5f), (int)(v + 0.5f)));
#endif
}
