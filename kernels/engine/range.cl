// Measures a buffer in bands, one for each work-item; the host joins the bands.
// `channels` is 1 or 4 for floats, and 0 for RGBA8.
#include "pixels.h"

typedef struct {
    int left, x, y;  // pixels still to read, and the next one's place
} Band;

INLINE Band my_band(int width, int height) {
    const int count = get_global_size(0), pixels = width * height, share = (pixels + count - 1) / count;
    const int first = get_global_id(0) * share;
    const Band band = {min(share, pixels - first), first % width, first / width};
    return band;
}

INLINE float4 next_pixel(Band* band, global const float* in, int channels, int pitch, int width) {
    const int at = band->y * pitch + band->x;
    --band->left;
    if (++band->x == width) band->x = 0, ++band->y;
    return channels == 1   ? (float4)(in[at])
           : channels == 4 ? vload4(at, in)
                           : float4_from_Rgba8(((global const Rgba8*)in)[at]);
}

// The least and greatest finite luminance, and then those of any colour channel.
kernel void range(global const float* in, int channels, int pitch, int width, int height, global float4* bands) {
    float4 low = INFINITY, high = -INFINITY;
    for (Band band = my_band(width, height); band.left > 0;) {
        float4 v = next_pixel(&band, in, channels, pitch, width);
        if (channels != 1) v.w = float_from_float4(v);
        const int4 finite = fabs(v) < INFINITY;
        low = finite && v < low ? v : low;
        high = finite && v > high ? v : high;
    }
    bands[get_global_id(0)] = (float4)(low.w, high.w, min(low.x, min(low.y, low.z)), max(high.x, max(high.y, high.z)));
}

// Counts the finite values of each colour channel in `bins` bins from `low`, and adds up their places.
kernel void histogram(global const float* in, int channels, int pitch, int width, int height, float low, float scale,
                      int bins, global uint* counts, global float* sums) {
    const int shown = channels == 1 ? 1 : 3;
    counts += get_global_id(0) * shown * bins;
    for (int i = 0; i < shown * bins; ++i) counts[i] = 0;
    float sum = 0.0f, lost = 0.0f;  // Kahan's summation
    for (Band band = my_band(width, height); band.left > 0;) {
        const float4 pixel = next_pixel(&band, in, channels, pitch, width);
        const float values[3] = {pixel.x, pixel.y, pixel.z};
        for (int c = 0; c < shown; ++c) {
            if (!(fabs(values[c]) < INFINITY)) continue;
            const float place = saturate((values[c] - low) * scale), added = place - lost, total = sum + added;
            ++counts[c * bins + min((int)(place * bins), bins - 1)];
            lost = total - sum - added;
            sum = total;
        }
    }
    sums[get_global_id(0)] = sum;
}
