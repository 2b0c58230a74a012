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

// Scatters particles into a tally of the picture's size, and keeps a fading average of the tallies.
//
// A particle is made from its number, flies, and is counted, all in registers. Keeping millions in memory
// between steps would cost more than moving them, and they would all end on one spot whenever the map
// passes through a shape that is not chaotic.

// One atomic addition carries two sums: of particles in the low bits, which hold half a million for a pixel,
// and of their hues in the rest. The hues overflow only off the top, and where the colour is the core's anyway.
#define COUNT_BITS 19
#define TOP_HUE 7.0f
#define FILL 0.94f             // the map's bounds, as a share of the picture's sides. No particle can miss it
#define WHOLE_MAKER 0x1.8p23f  // adding this rounds a small float to a whole number, held in its low bits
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

#define RUN 2048   // particles, or pixels, for each work-item
#define VECTORS 4  // of sixteen particles, in flight together

// Each hop waits for the last, so several vectors take turns. An atomic addition stalls a CPU until its
// pixel is in the cache, so the pixels are asked for early, and added to after the next batch's flight.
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

// The newest step's share of the picture. At the start all steps count alike, so that it is never dim, and
// a shape that is being dragged forgets faster, so that it does not smear.
static float share_of(float memory, float dragged, uint frame) {
    return fmax((1.0f + 2.0f * dragged) / (memory + 2.0f * dragged), 1.0f / (frame + 1.0f));
}

// Density is 1 where particles lie evenly, whatever the count and the size. What has faded is set to 0
// before it becomes denormal, which is slow.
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
