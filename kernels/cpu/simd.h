// This header has operations on sixteen 32-bit lanes that OpenCL C cannot express efficiently. They use x86
// instructions where possible, and each has a portable version. The shape `cpu-portable` forces the portable
// versions.
#pragma once
#include "../engine/target.h"

#if defined(__AVX512BW__) && !defined(PORTABLE)
#define AVX512 1
typedef short short32 __attribute__((vector_size(64)));
typedef ushort ushort32 __attribute__((vector_size(64)));
#elif defined(__AVX2__) && !defined(PORTABLE)
#define AVX2 1
#endif

#define LANES ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

// These types load a vector from an unaligned address. PoCL sometimes turns vload16 into eight small loads.
typedef float8 LooseFloat8 __attribute__((aligned(4)));
typedef float16 LooseFloat16 __attribute__((aligned(4)));
typedef uint16 LooseUint16 __attribute__((aligned(4)));

#define GATHER(from, i)                                                                                  \
    (from[i.s0], from[i.s1], from[i.s2], from[i.s3], from[i.s4], from[i.s5], from[i.s6], from[i.s7],     \
     from[i.s8], from[i.s9], from[i.sa], from[i.sb], from[i.sc], from[i.sd], from[i.se], from[i.sf])

// Joins `a` and `b`, and returns the sixteen lanes that start at lane n. n must be a constant.
#ifdef __clang__
#define FOUR_FROM(n) n, n + 1, n + 2, n + 3
#define SLIDE(a, b, n) \
    __builtin_shufflevector(a, b, FOUR_FROM(n), FOUR_FROM(n + 4), FOUR_FROM(n + 8), FOUR_FROM(n + 12))
#else
#define SLIDE(a, b, n) shuffle2(a, b, as_uint16(LANES + n))
#endif

#ifdef AVX2
INLINE float8 pick8(global const float* window, int8 index) {
    const int first = max((index.s0 & 31) - 1, 0);
    global const LooseFloat8* halves = (global const LooseFloat8*)(window + first);
    const int8 near = index - first;
    return __builtin_ia32_blendvps256(__builtin_ia32_permvarsf256(halves[0], near),
                                      __builtin_ia32_permvarsf256(halves[1], near),
                                      as_float8(near << 28));
}
#endif

// Returns window[index % 32] in each lane. The indices must be nearly in order: none may be more than 1 below an
// earlier lane's, or more than 14 above any of the seven before it. The function may read 48 floats, which is safe
// because buffers have padding at the end.
INLINE float16 pick(global const float* window, int16 index) {
#ifdef AVX512
    global const LooseFloat16* halves = (global const LooseFloat16*)window;
    return __builtin_ia32_vpermi2varps512(halves[0], index, halves[1]);
#elif defined(AVX2)
    return (float16)(pick8(window, index.lo), pick8(window, index.hi));
#else
    index &= 31;
    return (float16)GATHER(window, index);
#endif
}

// Works like pick(), with a faster path for AVX2. If `near` is true, each half of the lanes reads from its own
// window of eight floats, so one permute replaces two permutes and a blend.
INLINE float16 pick_from(global const float* row, int2 windows, bool near, int16 index) {
#ifdef AVX2
    if (near)
        return (float16)(__builtin_ia32_permvarsf256(*(global const LooseFloat8*)(row + windows.x), index.lo),
                         __builtin_ia32_permvarsf256(*(global const LooseFloat8*)(row + windows.y), index.hi));
#endif
    return pick(row + windows.x, index);
}

// Extracts green and alpha, each into the low byte of a 16-bit half.
INLINE uint16 odd_bytes(uint16 colours) {
#ifdef AVX512
    return as_uint16((ushort32)colours >> 8);
#else
    return (uint16)(as_uint8(as_ushort16(colours.lo) >> 8), as_uint8(as_ushort16(colours.hi) >> 8));
#endif
}

// Divides each 16-bit half by nine, and rounds to the nearest. The result is exact for sums up to 9 * 255.
INLINE uint16 ninths(uint16 sums) {
#ifdef AVX512
    return as_uint16(__builtin_ia32_pmulhrsw512((short32)sums, (short32)(uint16)(3641u * 0x10001u)));
#elif defined(AVX2)
    return (uint16)(as_uint8(__builtin_ia32_pmulhrsw256(as_short16(sums.lo), (short16)3641)),
                    as_uint8(__builtin_ia32_pmulhrsw256(as_short16(sums.hi), (short16)3641)));
#else
    sums += 0x00040004u;
    return (uint16)(as_uint8(mul_hi(as_ushort16(sums.lo), (ushort16)7282)),
                    as_uint8(mul_hi(as_ushort16(sums.hi), (ushort16)7282)));
#endif
}

INLINE bool any_lane(int16 flags) {
    const int8 eight = flags.lo | flags.hi;
    const int4 four = eight.lo | eight.hi;
    return four.x | four.y | four.z | four.w;
}

// Prefetches an address. A tile's rows are too short for the processor to detect the pattern by itself, so kernels
// prefetch the next row while they work on the current one. OpenCL's prefetch() does nothing on PoCL.
INLINE void will_need(global const void* place) {
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))  // NVIDIA's Clang rejects the builtin.
    __builtin_prefetch((const void*)(size_t)place);
#endif
}

// Stores sixteen pixels from x on. x must be a multiple of 16. A buffer's rows are padded, so a whole vector always
// fits.
INLINE void put16(Rgba8Target out, int pitch, int x, int y, uint16 colours) {
#ifdef TARGET_IS_IMAGE
    Rgba8 lanes[16];
    vstore16(colours, 0, lanes);
    for (int i = 0; i < min(16, get_image_width(out) - x); ++i) put(out, pitch, x + i, y, lanes[i]);
#else
    global Rgba8* place = out + (size_t)y * pitch + x;
    will_need(place + pitch);
    *(global uint16*)place = colours;
#endif
}
