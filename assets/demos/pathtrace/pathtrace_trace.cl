// These kernels trace new paths, and add their light to each pixel's sum.
//
// The picture is divided into blocks of 3×3 pixels, and the pixels of a block take turns to get a path. A slow
// device therefore need trace only a ninth of the pixels in a step. That would leave holes in a new picture, so at
// first each path also counts for its whole block. This sharing soon fades out, and the picture sharpens.

//@ format = 1
//@ about = "Adds new paths to each pixel's sum of light. Alpha is the sum of their weights"
//@ clear = false
//@ slices = true
//@ work_size = ["ceil(width / 3)", "ceil(height / 3)"]
//@ group_size = [8, 8]
//@ on_cpu = "trace_on_cpu"
//@ trace_on_cpu.work_size = ["ceil(width / 48)", "ceil(height / 3)"]
//@ trace_on_cpu.group_size = [9, 1]
#include <random.h>

#include "pathtrace.h"

#define OVERLOADED static inline __attribute__((always_inline, overloadable))
#define BLOCK 3
#define LANES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define GLASS_INDEX 1.5f

// These are the irrational steps for draw(), as fractions of 2^32. The rows are for the position in the pixel, the
// position on the lens, and the first two bounces. The first bounce matters most, so it uses Roberts's pair from
// the plastic number, and the golden ratio. The other steps come from square roots of primes.
#define EVEN_TURNS 4
constant uint4 even_steps[EVEN_TURNS] = {(uint4)(0x6a09e667u, 0xbb67ae85u, 0, 0),
                                         (uint4)(0x5be0cd19u, 0xcbbb9d5du, 0, 0),
                                         (uint4)(0xc13fa9a9u, 0x91e10da5u, 0x9e3779b9u, 0),
                                         (uint4)(0xa54ff53au, 0x510e527fu, 0x1f83d9abu, 0)};

#include "pathtrace_lanes.h"

#define Real float
#define Whole int
#define Bits uint
#define Vec Vec1
#define Chord Chord1
#define Hit Hit1
#define AS_REAL as_float
#define AS_WHOLE as_int
#include "pathtrace_path.h"

#define Real float16
#define Whole int16
#define Bits uint16
#define Vec Vec16
#define Chord Chord16
#define Hit Hit16
#define AS_REAL as_float16
#define AS_WHOLE as_int16
#include "pathtrace_path.h"

// Returns the weight that a path has in the other pixels of its block. It falls to 0 once each pixel has had four
// paths.
static float block_share(global const float* scene, int paths) {
    const float left = fmax(1.0f - (paths * (scene[AGE] + 1.0f) - 1.0f) / (4 * BLOCK * BLOCK), 0.0f);
    return 0.7f * left * left * left;
}

// Returns the pixel of a block that gets path number `turn`. Stepping by four puts each pixel far from the one
// before.
static int2 pixel_of(uint turn) {
    const int place = turn % (BLOCK * BLOCK) * 4 % (BLOCK * BLOCK);
    return (int2)(place % BLOCK, place / BLOCK);
}

#define EACH_PIXEL                                             \
    _Pragma("unroll") for (int y = 0; y < BLOCK; ++y)          \
        _Pragma("unroll") for (int x = 0; x < BLOCK; ++x)      \
            if (left + x < width && top + y < height)

OVERLOADED void add_to_block(global float4* out, int left, int top, int width, int height, float4 light) {
    EACH_PIXEL out[(top + y) * width + left + x] += light;
}

// On a GPU, a work-group keeps its blocks in local memory. A work-item's own pixels are three apart from its
// neighbour's, so the group instead loads and stores them in squares of SIDE by SIDE pixels. Neighbouring
// work-items then access neighbouring pixels.
#define SIDE 8  // This must match `group_size`.
#define EACH_SQUARE                                        \
    for (int y = row; y < BLOCK * SIDE; y += SIDE)         \
        for (int x = column; x < BLOCK * SIDE; x += SIDE)  \
            if (corner_x + x < width && corner_y + y < height)

kernel void trace(global const float4* sum, global const float* scene, int scene_width, int scene_height,
                  global float4* out, int width, int height, uint frame,
                  int paths,  // = 2 [1, 2048] In a step, for each block of nine pixels
                  int even,   // = on Spreads a pixel's paths evenly. Off makes them independent
                  int seed    // = 0 [0, 1000000] Another seed gives other noise
) {
    local float4 tile[BLOCK * SIDE][BLOCK * SIDE];
    const int left = BLOCK * get_global_id(0), top = BLOCK * get_global_id(1);
    const int column = get_local_id(0), row = get_local_id(1);
    const int corner_x = left - BLOCK * column, corner_y = top - BLOCK * row;
    EACH_SQUARE tile[y][x] = scene[KEEP] * sum[(corner_y + y) * width + corner_x + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    const float share = block_share(scene, paths);
    float4 all = 0.0f;
    for (uint turn = frame * paths, end = turn + paths; turn != end && left < width && top < height; ++turn) {
        const int x = left + pixel_of(turn).x, y = top + pixel_of(turn).y;
        const uint pixel = random_bits(seed, y, 0) + x * 0x2c1b3c6du;
        const Vec1 light = path(scene, (float)x, y, width, height, pixel, turn / (BLOCK * BLOCK), even);
        const float4 one = (float4)(light.x, light.y, light.z, 1.0f);
        if (x < width && y < height) tile[y - corner_y][x - corner_x] += (1.0f - share) * one;
        all += share * one;
    }
    if (share > 0.0f) EACH_PIXEL tile[BLOCK * row + y][BLOCK * column + x] += all;
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_SQUARE out[(corner_y + y) * width + corner_x + x] = tile[y][x];
}

// On a CPU, each work-item traces a row of sixteen blocks, with one block in each lane.
kernel void trace_on_cpu(global const float4* sum, global const float* scene, int scene_width, int scene_height,
                         global float4* out, int width, int height, uint frame, int paths, int even, int seed) {
    const int left = 16 * BLOCK * get_global_id(0), top = BLOCK * get_global_id(1);
    if (left >= width || top >= height) return;

    // The sums do not fit in the cache, so we prefetch the next work-item's sums before tracing these paths.
    for (int y = top; y < min(top + BLOCK, height); ++y)
        fade(out + y * width + left, sum + y * width + left, min(16 * BLOCK, width - left), scene[KEEP]);
    for (int i = 0; i < 4 * BLOCK * BLOCK; ++i) {
        const int next = (top + i % BLOCK) * width + left + 16 * BLOCK + i / BLOCK * 4;
        will_need(sum + next);
        will_need(out + next);
    }

    const float share = block_share(scene, paths);
    float4 all[16];
    for (int i = 0; i < 16; ++i) all[i] = 0.0f;
    for (uint turn = frame * paths, end = turn + paths; turn != end; ++turn) {
        const int x = left + pixel_of(turn).x, y = top + pixel_of(turn).y;
        const uint16 pixel = random_bits(seed, y, 0) + ((uint)x + BLOCK * (uint16)(LANES)) * 0x2c1b3c6du;
        const float16 columns = (float)x + BLOCK * (float16)(LANES);
        const Vec16 light = path(scene, columns, y, width, height, pixel, turn / (BLOCK * BLOCK), even);
        const float* lanes = (const float*)&light;
        for (int i = 0; i < 16; ++i) {
            const float4 one = (float4)(lanes[i], lanes[16 + i], lanes[32 + i], 1.0f);
            if (x + BLOCK * i < width && y < height) out[y * width + x + BLOCK * i] += (1.0f - share) * one;
            all[i] += share * one;
        }
    }
    if (share > 0.0f)
        for (int i = 0; i < 16; ++i) add_to_block(out, left + BLOCK * i, top, width, height, all[i]);
}
