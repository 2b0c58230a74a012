// These kernels convert a chain's result into a frame for a video encoder. If the frame is larger than the result,
// the result's edge is repeated.
//
// The engine defines FROM_TYPE as the result's pixel type. By default the frame is RGBA8. For YUV, the engine
// defines PLANES, or PLANES_BY_VECTORS for the common formats on a CPU, and describes the format with SAMPLE, BITS,
// HALF_WIDTH, HALF_HEIGHT, FIELDS, CHROMA, ALPHA, REVERSIBLE and CLAMPS.
//
// The arguments `luma`, `blue` and `red` each describe one plane: xyz are the weights of red, green and blue, and w
// is an offset. A subsampled chroma sample lies at the left pixel of a pair, halfway between two rows of the same
// field.
//
// `in` holds the rows from `in_top` on, and the first row of work-items is `origin`.
#include "pixels.h"

#define JOIN(to, from) to##_from_##from
#define CONVERT(to, from) JOIN(to, from)

// Computes a plane's level from a colour, for scalars or vectors. The caller must round the level down.
#define LEVEL(plane, r, g, b) ((plane).w + (plane).x * (r) + (plane).y * (g) + (plane).z * (b))
#define TOP ((1 << BITS) - 1.0f)

// Gives the first row of pixels that chroma row y covers. If it covers a second, that is FIELDS rows further down.
#define FIRST_ROW(y) (HALF_HEIGHT ? (y) / FIELDS * 2 * FIELDS + (y) % FIELDS : (y))

#if defined(PLANES)

// These say how far the chroma filter reaches to each side, in pixels.
#define REACH_ACROSS (HALF_WIDTH ? 1 + REVERSIBLE : 0)
#define REACH_DOWN (HALF_HEIGHT && REVERSIBLE)

// These are the weights of the chroma filter. With REVERSIBLE, packing exactly undoes the linear interpolation in
// unpack.cl: the weights are its duals, as in the 5/3 and 4/4 spline wavelets.
INLINE float weight_across(int i) {
    if (!HALF_WIDTH) return 1.0f;
    return i == 0 ? (REVERSIBLE ? 0.75f : 0.5f) : i == 1 || i == -1 ? 0.25f : -0.125f;
}

INLINE float weight_down(int i) {
    if (!HALF_HEIGHT) return 1.0f;
    return !REVERSIBLE ? 0.5f : i == 0 || i == 1 ? 0.75f : -0.25f;
}

// Returns the colour to encode. It is clamped to 0..1 if CLAMPS is set, and NaN counts as transparent. If the frame
// has no alpha, the colour is blended over black.
INLINE float4 visible(FROM_TYPE pixel) {
    const float4 c = CONVERT(float4, FROM_TYPE)(pixel);
    const float alpha = c.x == c.x && c.y == c.y && c.z == c.z ? saturate(c.w) : 0.0f;
    return (float4)((CLAMPS ? saturate(c.xyz) : c.xyz) * (ALPHA ? 1.0f : alpha), alpha);
}

INLINE SAMPLE stored(float4 plane, float3 c) { return (int)clamp(LEVEL(plane, c.x, c.y, c.z), 0.0f, TOP); }

// Each work-item packs the pixels that share one chroma sample.
kernel void pack(global const FROM_TYPE* restrict in, int pitch, int in_width, int in_height, int in_top, int origin,
                 global SAMPLE* restrict out, int width, int height, float4 luma, float4 blue, float4 red) {
    const int column = get_global_id(0), row = origin + get_global_id(1);
    const int across = (width + HALF_WIDTH) >> HALF_WIDTH, down = (height + HALF_HEIGHT) >> HALF_HEIGHT;
    if (column >= across || row >= down) return;
    global SAMPLE *blues = out + width * height, *reds = blues + across * down, *alphas = reds + across * down;
    float4 sum = 0.0f;
#pragma unroll
    for (int j = -REACH_DOWN; j <= HALF_HEIGHT + REACH_DOWN; ++j) {
        const int y = FIRST_ROW(row) + j * FIELDS;
        const int inside = y < 0 ? y + FIELDS : y >= height ? y - FIELDS : y;
        global const FROM_TYPE* line = in + (clamp(inside, 0, in_height - 1) - in_top) * pitch;
#pragma unroll
        for (int i = -REACH_ACROSS; i <= REACH_ACROSS; ++i) {
            const int x = (column << HALF_WIDTH) + i;
            const float4 c = visible(line[clamp(x, 0, in_width - 1)]);
            // Chroma is weighted by alpha, so that the colour of a transparent pixel does not tint its neighbours.
            const float say = ALPHA && HALF_WIDTH && !REVERSIBLE ? c.w + 1e-4f : 1.0f;
            sum += weight_across(i) * weight_down(j) * say * (float4)(c.xyz, 1.0f);
            if (i < 0 || i > HALF_WIDTH || j < 0 || j > HALF_HEIGHT || x >= width || y >= height) continue;
            out[y * width + x] = stored(luma, c.xyz);
            if (ALPHA) alphas[y * width + x] = (int)(c.w * TOP + 0.5f);
        }
    }
    if (!CHROMA) return;
    const float3 mean = ALPHA ? sum.xyz / sum.w : sum.xyz;
    blues[row * across + column] = stored(blue, mean);
    reds[row * across + column] = stored(red, mean);
}

#elif defined(PLANES_BY_VECTORS)

typedef struct {
    float16 r, g, b;
} Colours;

INLINE int at_most(int value, int limit) { return value < limit ? value : limit; }

INLINE float16 saturated(float16 v) {
    v = v > 0.0f ? v : (float16)(0.0f);
    return v < 1.0f ? v : (float16)(1.0f);
}

#define PIXEL(i) CONVERT(float4, FROM_TYPE)(row[at_most(x + i, last)])
#define FOUR(i) (float16)(PIXEL(i), PIXEL(i + 1), PIXEL(i + 2), PIXEL(i + 3))
#define CHANNEL(lanes) (float16)(p0.lanes, p1.lanes, p2.lanes, p3.lanes)

// Returns the colours of 16 pixels, clamped to 0..1. The frame has no alpha, so they are blended over black.
INLINE Colours visible(global const FROM_TYPE* row, int x, int last) {
    const float16 p0 = FOUR(0), p1 = FOUR(4), p2 = FOUR(8), p3 = FOUR(12);
    const float16 r = CHANNEL(s048c), g = CHANNEL(s159d), b = CHANNEL(s26ae);
    const float16 alpha = r == r & g == g & b == b ? saturated(CHANNEL(s37bf)) : (float16)(0.0f);
    return (Colours){saturated(r) * alpha, saturated(g) * alpha, saturated(b) * alpha};
}

// Filters 16 values down to one for each pair, centred on the pair's left pixel. `before` is the value to the left
// of all 16.
INLINE float8 halved(float16 v, float before) {
    return 0.5f * v.even + 0.25f * (v.odd + (float8)(before, v.s1357, v.s9bd));
}

// Limits levels to TOP. In full-range YUV, pure blue and pure red would otherwise round to one level above it.
INLINE float8 below_top(float8 levels) { return levels < TOP ? levels : (float8)(TOP); }

#define PASTE(a, b) a##b
#define GLUE(a, b) PASTE(a, b)

// Rounds n levels down, and stores at most `count` of them.
#define STORE(n, levels, to, count) \
    do { \
        const union { GLUE(SAMPLE, n) all; SAMPLE at[n]; } samples = { \
            GLUE(convert_, GLUE(SAMPLE, n))(convert_int##n(levels))}; \
        if ((count) >= n) vstore##n(samples.all, 0, to); \
        else for (int i = 0; i < (count); ++i) (to)[i] = samples.at[i]; \
    } while (0)

// Each work-item uses vectors to pack 16 pixels from each of the rows that share one row of chroma.
kernel void pack(global const FROM_TYPE* restrict in, int pitch, int in_width, int in_height, int in_top, int origin,
                 global SAMPLE* restrict out, int width, int height, float4 luma, float4 blue, float4 red) {
    const int x = 16 * get_global_id(0), row = origin + get_global_id(1);
    const int across = (width + 1) / 2, down = (height + HALF_HEIGHT) >> HALF_HEIGHT;
    if (x >= width || row >= down) return;
    float8 r = 0.0f, g = 0.0f, b = 0.0f;
#pragma unroll
    for (int j = 0; j <= HALF_HEIGHT; ++j) {
        const int y = FIRST_ROW(row) + j * FIELDS;
        global const FROM_TYPE* line = in + (at_most(y, in_height - 1) - in_top) * pitch;
        const Colours own = visible(line, x, in_width - 1), before = visible(line + (x > 0 ? x - 1 : 0), 0, 0);
        r += halved(own.r, before.r.s0);
        g += halved(own.g, before.g.s0);
        b += halved(own.b, before.b.s0);
        STORE(16, LEVEL(luma, own.r, own.g, own.b), out + at_most(y, height - 1) * width + x, width - x);
    }
    const float4 per_row = (float4)((float3)(HALF_HEIGHT ? 0.5f : 1.0f), 1.0f);
    global SAMPLE* blues = out + width * height + row * across + x / 2;
    STORE(8, below_top(LEVEL(blue * per_row, r, g, b)), blues, across - x / 2);
    STORE(8, below_top(LEVEL(red * per_row, r, g, b)), blues + across * down, across - x / 2);
}

#else

kernel void pack(global const FROM_TYPE* restrict in, int pitch, int in_width, int in_height, int in_top, int origin,
                 global Rgba8* restrict out, int width, int height) {
    const int x = get_global_id(0), y = origin + get_global_id(1);
    if (x >= width || y >= height) return;
    out[y * width + x] = CONVERT(Rgba8, FROM_TYPE)(in[(min(y, in_height - 1) - in_top) * pitch + min(x, in_width - 1)]);
}

#endif
