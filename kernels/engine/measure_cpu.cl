// These kernels measure a buffer's range and histogram on a CPU. Each work-item measures one band of the picture,
// and the host combines the results.
#include "measure.h"

INLINE Share my_band(int width, int height) {
    const int count = get_global_size(0), pixels = width * height, each = (pixels + count - 1) / count;
    const int first = get_global_id(0) * each;
    return share_of(first, min(each, pixels - first), 1, width);
}

kernel void range(Picture in, int pitch, int width, int height, global float4* bands) {
    bands[get_global_id(0)] = extremes_of(my_band(width, height), in, pitch, width);
}

#define INCREMENT(count) ++*(count)

// Counts the finite values of each colour channel in `bins` bins that start at `low`, and adds up their positions
// in the range. Each band has its own counts, which must start at zero.
kernel void histogram(Picture in, int pitch, int width, int height, float low, float scale,
                      int bins, global uint* counts, global float* sums) {
    counts += get_global_id(0) * CHANNELS * bins;
    float2 sum = 0.0f;
    for (Share band = my_band(width, height); band.left > 0;) {
        const float4 pixel = next_pixel(&band, in, pitch, width);
        COUNT(pixel.x, INCREMENT, counts, sum)
        if (CHANNELS > 1) COUNT(pixel.y, INCREMENT, counts + bins, sum)
        if (CHANNELS > 2) COUNT(pixel.z, INCREMENT, counts + 2 * bins, sum)
        if (CHANNELS > 3) COUNT(pixel.w, INCREMENT, counts + 3 * bins, sum)
    }
    sums[get_global_id(0)] = sum.x;
}
