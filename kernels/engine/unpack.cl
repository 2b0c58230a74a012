// Turns a frame, packed as its decoder gave it, into the floats that a chain reads.
// The engine defines TO_TYPE as float or float4, and either YUV or SAMPLE, WHITE and CHANNELS.
#include "pixels.h"

#define JOIN(to, from) to##_from_##from
#define CONVERT(to, from) JOIN(to, from)

#ifdef YUV

INLINE float2 chroma_at(global const uchar* blue, int plane, int at) {
    return (float2)(blue[at], blue[plane + at]);
}

// `luma` scales and offsets Y. `blue` and `red` are what one step of each chroma adds to the colour.
INLINE TO_TYPE decode(float y, float2 chroma, float2 luma, float4 blue, float4 red) {
    const float grey = y * luma.x + luma.y;
    float4 c = (float4)(grey, grey, grey, 1.0f) + (chroma.x - 128) * blue + (chroma.y - 128) * red;
    c = c > 0.0f ? c : (float4)(0.0f);
    return CONVERT(TO_TYPE, float4)(c < 1.0f ? c : (float4)(1.0f));
}

// A work-item takes the four pixels of one chroma sample, which lies between the two on the left.
// Both sides are even.
kernel void unpack(global const uchar* restrict in, global TO_TYPE* restrict out, int pitch, int width,
                   int height, float2 luma, float4 blue, float4 red) {
    const int x = get_global_id(0), y = get_global_id(1), across = width / 2, down = height / 2;
    if (x >= across || y >= down) return;
    global const uchar* chroma = in + width * height;
    const int plane = across * down, right = x + 1 < across ? x + 1 : x;
    const float2 own = chroma_at(chroma, plane, y * across + x);
    const float2 own_right = chroma_at(chroma, plane, y * across + right);
#pragma unroll
    for (int row = 0; row < 2; ++row) {
        const int other = (row == 0 ? (y > 0 ? y - 1 : y) : (y + 1 < down ? y + 1 : y)) * across;
        const float2 here = 0.75f * own + 0.25f * chroma_at(chroma, plane, other + x);
        const float2 next = 0.75f * own_right + 0.25f * chroma_at(chroma, plane, other + right);
        const int from = (2 * y + row) * width + 2 * x, to = (2 * y + row) * pitch + 2 * x;
        out[to] = decode(in[from], here, luma, blue, red);
        out[to + 1] = decode(in[from + 1], 0.5f * (here + next), luma, blue, red);
    }
}

#else

kernel void unpack(global const SAMPLE* restrict in, global TO_TYPE* restrict out, int pitch, int width,
                   int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    global const SAMPLE* pixel = in + (y * width + x) * CHANNELS;
#if CHANNELS == 1
    out[y * pitch + x] = CONVERT(TO_TYPE, float)(pixel[0] / WHITE);
#else
    out[y * pitch + x] = CONVERT(TO_TYPE, float4)((float4)(pixel[0], pixel[1], pixel[2], pixel[3]) / WHITE);
#endif
}

#endif
