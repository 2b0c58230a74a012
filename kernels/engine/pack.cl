// Turns a chain's result into a frame for an encoder: RGBA8, or BT.709 YUV 4:2:0 where YUV is defined.
// The engine defines FROM_TYPE. Where the frame is the larger, the result's edge repeats.
#include "pixels.h"

#define JOIN(to, from) to##_from_##from
#define CONVERT(to, from) JOIN(to, from)

#ifdef YUV

// Clamped, and over black, as video has no alpha.
INLINE float4 visible(FROM_TYPE pixel) {
    float4 c = CONVERT(float4, FROM_TYPE)(pixel);
    const int4 missing = c != c;
    c = c > 0.0f ? c : (float4)(0.0f);
    c = c < 1.0f ? c : (float4)(1.0f);
    return c * (missing.x | missing.y | missing.z ? 0.0f : c.w);
}

INLINE float luma(float4 c) { return 0.2126f * c.x + 0.7152f * c.y + 0.0722f * c.z; }
INLINE int at_most(int value, int limit) { return value < limit ? value : limit; }

// A work-item takes the four pixels of one chroma sample, which lies between the two on the left.
kernel void pack(global const FROM_TYPE* restrict in, int pitch, int in_width, int in_height,
                 global uchar* restrict out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1), across = (width + 1) / 2, down = (height + 1) / 2;
    if (x >= across || y >= down) return;
    float4 mean = 0.0f;
#pragma unroll
    for (int row = 0; row < 2; ++row) {
        global const FROM_TYPE* line = in + at_most(2 * y + row, in_height - 1) * pitch;
        const float4 left = visible(line[x > 0 ? 2 * x - 1 : 0]), own = visible(line[2 * x]);
        const float4 right = visible(line[at_most(2 * x + 1, in_width - 1)]);
        mean += 0.25f * own + 0.125f * (left + right);
        global uchar* lumas = out + at_most(2 * y + row, height - 1) * width;
        lumas[at_most(2 * x + 1, width - 1)] = (int)(16.5f + 219 * luma(right));
        lumas[2 * x] = (int)(16.5f + 219 * luma(own));
    }
    global uchar* chroma = out + width * height + y * across + x;
    chroma[0] = (int)(128.5f + 224 / 1.8556f * (mean.z - luma(mean)));
    chroma[across * down] = (int)(128.5f + 224 / 1.5748f * (mean.x - luma(mean)));
}

#else

kernel void pack(global const FROM_TYPE* restrict in, int pitch, int in_width, int in_height,
                 global Rgba8* restrict out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    out[y * width + x] = CONVERT(Rgba8, FROM_TYPE)(in[min(y, in_height - 1) * pitch + min(x, in_width - 1)]);
}

#endif
