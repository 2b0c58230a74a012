// On a CPU, a stage computes sixteen neighbouring pixels at once, one in each lane of a vector. This header has the
// types and the helpers that all such code uses. Each use of an x86 instruction has a portable twin.
#pragma once
#include "../target.h"

#if defined(__AVX512DQ__) && defined(__AVX512VL__) && !defined(PORTABLE)
#define LANES_AVX512 1
#elif defined(__AVX2__) && defined(__FMA__) && !defined(PORTABLE)
#define LANES_AVX2 1
#endif

#define NOT_INLINED static __attribute__((noinline))
#define EACH_LANE ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

// A mask is -1 in the lanes that are on, and 0 in the rest. Where pixels take different branches, each branch runs
// with a mask of its pixels, and `mask ? new : old` keeps the other lanes as they were.
typedef int16 Mask;
#define ALL_LANES ((Mask)(-1))

// A vector that differs between pixels has sixteen lanes for each of its components.
typedef struct { float16 x, y; } float2x16;
typedef struct { float16 x, y, z; } float3x16;
typedef struct { float16 x, y, z, w; } float4x16;
typedef float4x16 Data4x16;
typedef uint16 Rgba8x16;

// These types load a vector from an unaligned address. PoCL sometimes turns vload16 into eight small loads.
typedef float16 LooseFloats __attribute__((aligned(4)));
typedef uint16 LooseColours __attribute__((aligned(4)));

#ifdef __clang__
#define SHUFFLED(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLED(a, b, ...) shuffle2(a, b, (uint16)(__VA_ARGS__))
#endif

INLINE bool any_lane(Mask mask) {
#ifdef LANES_AVX512
    return __builtin_ia32_cvtd2mask512(mask) != 0;
#elif defined(LANES_AVX2)
    return __builtin_ia32_movmskps256(as_float8(mask.lo | mask.hi)) != 0;
#else
    const int8 eight = mask.lo | mask.hi;
    const int4 four = eight.lo | eight.hi;
    return four.x | four.y | four.z | four.w;
#endif
}

// These divide integers without ever trapping. A double holds the quotient of two ints closely enough to truncate.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define QUOTIENT(a, b, type) CONVERTED(CONVERTED(a, double16) / CONVERTED(b, double16), type)
#else
#define QUOTIENT(a, b, type) ((a) / (b))
#endif
OVERLOADED int16 lanes_quotient(int16 a, int16 b) { return b == -1 ? as_int16(-as_uint16(a)) : QUOTIENT(a, (b == 0) | (b == -1) ? 1 : b, int16); }
OVERLOADED uint16 lanes_quotient(uint16 a, uint16 b) { return QUOTIENT(a, b == 0u ? 1u : b, uint16); }
OVERLOADED int16 lanes_modulo(int16 a, int16 b) { return a - lanes_quotient(a, b) * b; }
OVERLOADED uint16 lanes_modulo(uint16 a, uint16 b) { return a - lanes_quotient(a, b) * b; }

// Returns each number limited to 0..size - 1.
INLINE int16 lanes_within(int16 n, int size) {
    n = n > 0 ? n : 0;
    return n < size - 1 ? n : size - 1;
}

// Swaps rows and columns within each four lanes of the four vectors.
INLINE float4x16 transposed(float16 a, float16 b, float16 c, float16 d) {
#define IN_EACH_FOUR(p, q, r, s) p, q, r, s, p + 4, q + 4, r + 4, s + 4, p + 8, q + 8, r + 8, s + 8, p + 12, q + 12, r + 12, s + 12
    const float16 low_ab = SHUFFLED(a, b, IN_EACH_FOUR(0, 16, 1, 17)), high_ab = SHUFFLED(a, b, IN_EACH_FOUR(2, 18, 3, 19));
    const float16 low_cd = SHUFFLED(c, d, IN_EACH_FOUR(0, 16, 1, 17)), high_cd = SHUFFLED(c, d, IN_EACH_FOUR(2, 18, 3, 19));
    return (float4x16){SHUFFLED(low_ab, low_cd, IN_EACH_FOUR(0, 1, 16, 17)), SHUFFLED(low_ab, low_cd, IN_EACH_FOUR(2, 3, 18, 19)),
                       SHUFFLED(high_ab, high_cd, IN_EACH_FOUR(0, 1, 16, 17)), SHUFFLED(high_ab, high_cd, IN_EACH_FOUR(2, 3, 18, 19))};
#undef IN_EACH_FOUR
}

// A store that streams goes past the caches, so the processor need not first read what it overwrites. That is quicker
// if the picture would leave the caches anyway.
INLINE void store_words(global void* to, float16 words, bool streams) {
#if defined(LANES_AVX512) || defined(LANES_AVX2)
    if (streams && (size_t)to % sizeof words == 0) {
        __builtin_nontemporal_store(words, (global float16*)to);
        return;
    }
#endif
    *(global LooseFloats*)to = words;
}

// These load and store sixteen neighbouring pixels. A buffer keeps the channels of each pixel together, and lanes keep
// each channel in a vector of its own.
OVERLOADED float16 load_lanes(global const float* from) { return *(global const LooseFloats*)from; }
OVERLOADED Rgba8x16 load_lanes(global const Rgba8* from) { return *(global const LooseColours*)from; }
OVERLOADED int16 load_lanes(global const int* from) { return as_int16(load_lanes((global const Rgba8*)from)); }
OVERLOADED void store_lanes(global int* to, int16 values, bool streams) { store_words(to, as_float16(values), streams); }
OVERLOADED void store_lanes(global float* to, float16 values, bool streams) { store_words(to, values, streams); }
OVERLOADED void store_lanes(global Rgba8* to, Rgba8x16 colours, bool streams) { store_words(to, as_float16(colours), streams); }

#ifdef LANES_AVX512
#define EVERY_OTHER(n) n, n + 2, n + 4, n + 6, n + 8, n + 10, n + 12, n + 14, n + 16, n + 18, n + 20, n + 22, n + 24, n + 26, n + 28, n + 30
#define ALTERNATING(n) n, n + 16, n + 1, n + 17, n + 2, n + 18, n + 3, n + 19, n + 4, n + 20, n + 5, n + 21, n + 6, n + 22, n + 7, n + 23
OVERLOADED float4x16 load_lanes(global const float4* from) {
    global const LooseFloats* p = (global const LooseFloats*)from;
    const float16 xz0 = SHUFFLED(p[0], p[1], EVERY_OTHER(0)), xz1 = SHUFFLED(p[2], p[3], EVERY_OTHER(0));
    const float16 yw0 = SHUFFLED(p[0], p[1], EVERY_OTHER(1)), yw1 = SHUFFLED(p[2], p[3], EVERY_OTHER(1));
    return (float4x16){SHUFFLED(xz0, xz1, EVERY_OTHER(0)), SHUFFLED(yw0, yw1, EVERY_OTHER(0)),
                       SHUFFLED(xz0, xz1, EVERY_OTHER(1)), SHUFFLED(yw0, yw1, EVERY_OTHER(1))};
}
OVERLOADED void store_lanes(global float4* to, float4x16 c, bool streams) {
    const float16 xz0 = SHUFFLED(c.x, c.z, ALTERNATING(0)), xz1 = SHUFFLED(c.x, c.z, ALTERNATING(8));
    const float16 yw0 = SHUFFLED(c.y, c.w, ALTERNATING(0)), yw1 = SHUFFLED(c.y, c.w, ALTERNATING(8));
    store_words(to, SHUFFLED(xz0, yw0, ALTERNATING(0)), streams);
    store_words(to + 4, SHUFFLED(xz0, yw0, ALTERNATING(8)), streams);
    store_words(to + 8, SHUFFLED(xz1, yw1, ALTERNATING(0)), streams);
    store_words(to + 12, SHUFFLED(xz1, yw1, ALTERNATING(8)), streams);
}
#else
OVERLOADED float4x16 load_lanes(global const float4* p) {
    return transposed((float16)(p[0], p[4], p[8], p[12]), (float16)(p[1], p[5], p[9], p[13]),
                      (float16)(p[2], p[6], p[10], p[14]), (float16)(p[3], p[7], p[11], p[15]));
}
OVERLOADED void store_lanes(global float4* to, float4x16 c, bool streams) {
    const float4x16 t = transposed(c.x, c.y, c.z, c.w);
    store_words(to, (float16)(t.x.s0123, t.y.s0123, t.z.s0123, t.w.s0123), streams);
    store_words(to + 4, (float16)(t.x.s4567, t.y.s4567, t.z.s4567, t.w.s4567), streams);
    store_words(to + 8, (float16)(t.x.s89ab, t.y.s89ab, t.z.s89ab, t.w.s89ab), streams);
    store_words(to + 12, (float16)(t.x.scdef, t.y.scdef, t.z.scdef, t.w.scdef), streams);
}
#endif

// Returns the lanes of `values` in another order.
OVERLOADED float16 reordered(float16 values, int16 order) {
#ifdef LANES_AVX512
    return __builtin_ia32_permvarsf512(values, order);
#elif defined(LANES_AVX2)
#define EIGHT(n) (n < 8 ? __builtin_ia32_permvarsf256(values.lo, n) : __builtin_ia32_permvarsf256(values.hi, n))
    return (float16)(EIGHT(order.lo), EIGHT(order.hi));
#undef EIGHT
#else
    return shuffle(values, as_uint16(order));
#endif
}
OVERLOADED Rgba8x16 reordered(Rgba8x16 colours, int16 order) { return as_uint16(reordered(as_float16(colours), order)); }
OVERLOADED int16 reordered(int16 values, int16 order) { return as_int16(reordered(as_float16(values), order)); }
OVERLOADED float2x16 reordered(float2x16 v, int16 order) { return (float2x16){reordered(v.x, order), reordered(v.y, order)}; }
OVERLOADED float3x16 reordered(float3x16 v, int16 order) {
    return (float3x16){reordered(v.x, order), reordered(v.y, order), reordered(v.z, order)};
}
OVERLOADED float4x16 reordered(float4x16 c, int16 order) {
    return (float4x16){reordered(c.x, order), reordered(c.y, order), reordered(c.z, order), reordered(c.w, order)};
}

// Sixteen pixels from x on may lie partly outside a row. Instead, cleave reads the nearest sixteen that lie inside,
// from `first_inside` on, and `edge_order` then repeats the pixel at the edge.
INLINE int first_inside(int x, int width) { return x < 0 ? 0 : x > width - 16 ? width - 16 : x; }
INLINE int16 edge_order(int x, int width) {
    return lanes_within((x < -16 ? -16 : x > width ? width : x) + EACH_LANE, width) - first_inside(x, width);
}

// Prefetches the memory at a distance after `place`. In a loop with a lot of arithmetic, the processor does not look
// far enough ahead by itself. Any address is safe.
INLINE void read_ahead(global const void* place, int distance, int bytes) {
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))  // NVIDIA's Clang rejects the builtin.
#pragma unroll
    for (int line = 0; line < bytes; line += 64) __builtin_prefetch((const void*)((size_t)place + distance + line));
#endif
}

// These are the conversions of pixels.h, for sixteen pixels at once.
INLINE float16 channel_lanes(Rgba8x16 c, int index) { return CONVERTED(as_int16(c >> 8 * index & 255u), float16) * (1.0f / 255); }
INLINE uint16 byte_lanes(float16 v) {
    v = v > 0.0f ? v : 0.0f;
    return as_uint16(CONVERTED((v < 1.0f ? v : 1.0f) * 255.0f + 0.5f, int16));
}
INLINE float4x16 float4x16_from_float16(float16 v) { return (float4x16){v, v, v, (float16)(1.0f)}; }
INLINE float4x16 float4x16_from_Rgba8x16(Rgba8x16 c) {
    return (float4x16){channel_lanes(c, 0), channel_lanes(c, 1), channel_lanes(c, 2), channel_lanes(c, 3)};
}
INLINE float16 luminance_from_float16(float16 v) { return v; }
INLINE float16 luminance_from_float4x16(float4x16 c) { return 0.299f * c.x + 0.587f * c.y + 0.114f * c.z; }
INLINE float16 luminance_from_Rgba8x16(Rgba8x16 c) { return luminance_from_float4x16(float4x16_from_Rgba8x16(c)); }
INLINE float16 alpha_from_float16(float16 v) { return 1.0f; }
INLINE float16 alpha_from_float4x16(float4x16 c) { return c.w; }
INLINE float16 alpha_from_Rgba8x16(Rgba8x16 c) { return channel_lanes(c, 3); }
INLINE float16 float16_from_float4x16(float4x16 c) { return c.w <= 0.0f ? NAN : luminance_from_float4x16(c); }
INLINE float16 float16_from_Rgba8x16(Rgba8x16 c) { return c >> 24 == 0u ? NAN : luminance_from_Rgba8x16(c); }
INLINE Rgba8x16 Rgba8x16_from_float16(float16 v) {
#ifdef LANES_AVX2
    // A multiplication of integers is slow here. So a shuffle of bytes copies the level, and takes alpha from a mask.
    typedef char Bytes __attribute__((vector_size(32)));
    const Bytes order = __builtin_astype((uint8)(0, 4, 8, 12, 0, 4, 8, 12) * 0x01010101u + 0x03000000u, Bytes);
    const uint16 levels = byte_lanes(v), present = as_uint16(v == v);
#define PACKED(part) __builtin_astype(__builtin_ia32_pshufb256(__builtin_astype(__builtin_ia32_pblendw256( \
        __builtin_astype(levels.part, short16), __builtin_astype(present.part, short16), 0xaa), Bytes), order), uint8)
    return (uint16)(PACKED(lo), PACKED(hi));
#undef PACKED
#else
    return v == v ? byte_lanes(v) * 0x010101u | 0xff000000u : 0u;
#endif
}
INLINE Rgba8x16 Rgba8x16_from_float4x16(float4x16 c) {
    const Mask is_missing = (c.x != c.x) | (c.y != c.y) | (c.z != c.z) | (c.w != c.w);
    return is_missing ? 0u : byte_lanes(c.x) | byte_lanes(c.y) << 8 | byte_lanes(c.z) << 16 | byte_lanes(c.w) << 24;
}

INLINE void put_lanes(Rgba8Target out, int pitch, int x, int y, Rgba8x16 colours, bool streams) {
#ifdef TARGET_IS_IMAGE
    for (int i = 0; i < 16; ++i) put(out, pitch, x + i, y, ((const Rgba8*)&colours)[i]);
#else
    store_lanes(out + (ptrdiff_t)y * pitch + x, colours, streams);
#endif
}
