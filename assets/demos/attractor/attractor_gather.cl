// These kernels count the particles that land on each pixel, and keep a fading average of those counts.
//
// Each particle is created from its index, moved and counted, all in registers. Storing millions of particles
// between steps would cost more than moving them. Stored particles would also all collapse onto one point whenever
// the map passed through a shape that is not chaotic.

//@ format = 1
//@ gather.work_size = ["count", 1]
//@ gather.group_size = [64, 1]
//@ gather.slices = true
//@ gather.on_cpu = "gather_cpu"
//@ gather_cpu.work_size = ["ceil(count / 2048)", 1]
//@ gather_cpu.group_size = [1, 1]
//@ expose.work_size = ["width * height / 2", 1]
//@ expose.group_size = [64, 1]
//@ expose.clear = false
//@ expose.slices = true
//@ expose.on_cpu = "expose_cpu"
//@ expose_cpu.work_size = ["ceil(width * height / 2 / 2048)", 1]
//@ expose_cpu.group_size = [1, 1]

// One atomic addition updates two sums. The low bits count the particles, up to half a million a pixel, and the
// high bits add up their hues. If the hues overflow, the count is unharmed, and the pixel is so dense that it shows
// the core colour anyway.
#define COUNT_BITS 19
#define TOP_HUE 7.0f
// The map's bounds cover this fraction of the picture's sides, so every particle lands within the picture.
#define FILL 0.94f
// Adding this number rounds a small float to a whole number, which is then in the low bits of the sum.
#define WHOLE_MAKER 0x1.8p23f
#define OVERLOAD static inline __attribute__((always_inline, overloadable))

typedef struct {
    float4 pace, weight, phase;
} Map;

#define Real float
#define Whole uint
#define AS_REAL as_float
#define AS_WHOLE as_uint
#include "attractor_map.h"

#define Real float16
#define Whole uint16
#define AS_REAL as_float16
#define AS_WHOLE as_uint16
#include "attractor_map.h"

kernel void gather(global const float4* map, int map_width, int map_height, global uint* tally, int width, int height,
                   uint frame,
                   int count,  // = 262144 [1024, 33554432] New particles in each step
                   int hops    // = 8 [1, 40] How often the map moves each. Few leave veils; many, only the attractor
) {
    const uint i = get_global_id(0);
    if (i >= count) return;
    const Map now = {map[0], map[1], map[2]};
    const uint n = frame * count + i;
    float x, y;
    release(n, &x, &y);
    for (int done = 1; done < hops; ++done) hop(now, &x, &y);
    uint addend;
    const uint pixel = land(now, n, x, y, width, height, &addend);
    atomic_add(tally + pixel, addend);
}

#define RUN 2048   // Each work-item on a CPU handles this many particles, or pixels.
#define VECTORS 4  // This many vectors of sixteen particles are moved together.

// Each hop depends on the one before, so the CPU kernel interleaves several vectors to stay busy. An atomic
// addition stalls a CPU until the pixel is in the cache. So the kernel prefetches a batch's pixels, moves the next
// batch, and only then does the additions.
kernel void gather_cpu(global const float4* map, int map_width, int map_height, global uint* tally, int width,
                       int height, uint frame, int count, int hops) {
    const Map now = {map[0], map[1], map[2]};
    const int first = RUN * get_global_id(0), end = min(first + RUN, count);
    union {
        uint16 vectors[VECTORS];
        uint each[16 * VECTORS];
    } pixels, addends;
    int waiting = 0;
    for (int i = first; i < end; i += 16 * VECTORS) {
        const uint16 n = frame * count + i + (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        float16 x[VECTORS], y[VECTORS];
#pragma unroll
        for (uint v = 0; v < VECTORS; ++v) release(n + 16 * v, &x[v], &y[v]);
        for (int done = 1; done < hops; ++done) {
#pragma unroll
            for (uint v = 0; v < VECTORS; ++v) hop(now, &x[v], &y[v]);
        }
        for (int k = 0; k < waiting; ++k) atomic_add(tally + pixels.each[k], addends.each[k]);
#pragma unroll
        for (uint v = 0; v < VECTORS; ++v)
            pixels.vectors[v] = land(now, n + 16 * v, x[v], y[v], width, height, &addends.vectors[v]);
        waiting = min(16 * VECTORS, end - i);
#if defined(__clang__) && defined(__x86_64__)
        for (int k = 0; k < waiting; ++k) __builtin_prefetch(tally + pixels.each[k], 1);
#endif
    }
    for (int k = 0; k < waiting; ++k) atomic_add(tally + pixels.each[k], addends.each[k]);
}

// Returns the weight of the newest step in the average. At the start all steps count equally, so that the picture
// is never dim. While the user drags the shape, old steps fade faster, so that the picture does not smear.
static float share_of(float memory, float dragged, uint frame) {
    return fmax((1.0f + 2.0f * dragged) / (memory + 2.0f * dragged), 1.0f / (frame + 1.0f));
}

// Blends one pixel's new counts into the average. Density is scaled so that evenly spread particles give 1, at any
// count and picture size. Faded values are set to 0 before they become denormal, because denormals are slow.
OVERLOAD void blend(global const float* restrict density, global const uint* restrict tally,
                    global float* restrict out, int i, int pixels, float share, int count) {
    const float gain = share * pixels / count;
    const float light = (1.0f - share) * density[i] + gain * (int)(tally[i] & ((1u << COUNT_BITS) - 1));
    const float hue = (1.0f - share) * density[pixels + i] + gain / TOP_HUE * (int)(tally[i] >> COUNT_BITS);
    out[i] = light > 1e-9f ? light : 0.0f;
    out[pixels + i] = hue > 1e-9f ? hue : 0.0f;
}

kernel void expose(global const float* density, global const uint* tally, int tally_width, int tally_height,
                   global const float4* drift, int drift_width, int drift_height, global float* out, uint frame,
                   int count,
                   float memory  // = 16 [1, 240] About how many steps the picture holds. More is smoother
) {
    const int i = get_global_id(0), pixels = tally_width * tally_height;
    if (i < pixels) blend(density, tally, out, i, pixels, share_of(memory, drift[0].w, frame), count);
}

kernel void expose_cpu(global const float* density, global const uint* tally, int tally_width, int tally_height,
                       global const float4* drift, int drift_width, int drift_height, global float* out, uint frame,
                       int count, float memory) {
    const int pixels = tally_width * tally_height, first = RUN * get_global_id(0), end = min(first + RUN, pixels);
    const float share = share_of(memory, drift[0].w, frame);
    for (int i = first; i < end; ++i) blend(density, tally, out, i, pixels, share, count);
}
