// These kernels measure a buffer's range and histogram on a GPU. Neighbouring work-items read neighbouring pixels.
// Each work-group combines its work-items' results in local memory, and the host combines the groups' results.
#include "measure.h"

// The engine never exceeds these limits, and always makes a work-group's size a power of two.
#define MOST_ITEMS 128
#define MOST_BINS 128

INLINE Share my_pixels(int width, int height) {
    const int count = get_global_size(0), first = get_global_id(0);
    return share_of(first, (width * height - first + count - 1) / count, count, width);
}

kernel void range(Picture in, int pitch, int width, int height, global float4* groups) {
    local float4 found[MOST_ITEMS];
    const int me = get_local_id(0);
    found[me] = extremes_of(my_pixels(width, height), in, pitch, width);
    for (int left = get_local_size(0) / 2; left > 0; left /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < left) {
            const float4 a = found[me], b = found[me + left];
            found[me] = (float4)(fmin(a.x, b.x), fmax(a.y, b.y), fmin(a.z, b.z), fmax(a.w, b.w));
        }
    }
    if (me == 0) groups[get_group_id(0)] = found[0];
}

// Counts the finite values of each colour channel in `bins` bins that start at `low`, and adds up their positions
// in the range. All work-groups add to one set of counts, which must start at zero.
kernel void histogram(Picture in, int pitch, int width, int height, float low, float scale,
                      int bins, global uint* counts, global float* sums) {
    local uint tally[CHANNELS * MOST_BINS];
    local float places[MOST_ITEMS];
    const int me = get_local_id(0), items = get_local_size(0), tallies = CHANNELS * bins;
    for (int i = me; i < tallies; i += items) tally[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    float2 sum = 0.0f;
    for (Share share = my_pixels(width, height); share.left > 0;) {
        const float4 pixel = next_pixel(&share, in, pitch, width);
        COUNT(pixel.x, atomic_inc, tally, sum)
        if (CHANNELS > 1) COUNT(pixel.y, atomic_inc, tally + bins, sum)
        if (CHANNELS > 2) COUNT(pixel.z, atomic_inc, tally + 2 * bins, sum)
        if (CHANNELS > 3) COUNT(pixel.w, atomic_inc, tally + 3 * bins, sum)
    }
    places[me] = sum.x;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = me; i < tallies; i += items)
        if (tally[i] != 0) atomic_add(counts + i, tally[i]);
    for (int left = items / 2; left > 0; left /= 2) {
        if (me < left) places[me] += places[me + left];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0) sums[get_group_id(0)] = places[0];
}
