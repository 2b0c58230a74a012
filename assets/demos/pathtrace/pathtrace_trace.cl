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

// The picture is cut into blocks of 3×3 pixels, which take turns at their block's paths. So a slow device need
// trace only a ninth of the pixels in a step. A new picture would then have holes, so at first each path
// also counts for the whole block. That share soon fades, and the picture sharpens.

#define OVERLOADED static inline __attribute__((always_inline, overloadable))
#define BLOCK 3
#define LANES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define GLASS_INDEX 1.5f

// Fractions of 2^32, for the pixel, the lens and two bounces. The first bounce, which matters most, has
// Roberts's pair from the plastic number, and the golden ratio. The rest are square roots of primes.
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

// The weight of a path in the other pixels of its block. It reaches 0 when each pixel has had four.
static float block_share(global const float* scene, int paths) {
    const float left = fmax(1.0f - (paths * (scene[AGE] + 1.0f) - 1.0f) / (4 * BLOCK * BLOCK), 0.0f);
    return 0.7f * left * left * left;
}

// Whose turn it is, within a block. Going in fours puts each pixel far from the last.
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

// A work-group keeps its blocks in local memory. It reads and writes them a square of SIDE pixels at a time,
// so that neighbouring work-items touch neighbouring pixels, where their own blocks lie three apart.
#define SIDE 8  // as in `group_size`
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

// The same for a row of sixteen blocks.
kernel void trace_on_cpu(global const float4* sum, global const float* scene, int scene_width, int scene_height,
                         global float4* out, int width, int height, uint frame, int paths, int even, int seed) {
    const int left = 16 * BLOCK * get_global_id(0), top = BLOCK * get_global_id(1);
    if (left >= width || top >= height) return;

    // The sums are too many for the cache, so the next work-item's are fetched while these paths are traced.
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
