// This header has the operations that need different code for one ray and for sixteen. Some use AVX-512
// instructions that OpenCL C cannot express, and each of those has a portable version. The code for one ray rounds
// exactly as the code for sixteen does, so both trace the same paths.
#pragma once

typedef float16 LooseFloat16 __attribute__((aligned(4)));

OVERLOADED bool any_of(int flag) { return flag; }
OVERLOADED float entry(global const float* scene, int row, int thing) { return scene[row * THINGS + thing]; }

#if defined(__clang__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
// These estimates are accurate to 14 bits, which is enough. They take a tenth of the time of a division or a square
// root.
OVERLOADED float inverse(float v) { return __builtin_ia32_rcp14ps128_mask((float4)v, (float4)v, 15)[0]; }
OVERLOADED float inverse_root(float v) { return __builtin_ia32_rsqrt14ps128_mask((float4)v, (float4)v, 15)[0]; }
OVERLOADED float16 inverse(float16 v) { return __builtin_ia32_rcp14ps512_mask(v, v, 0xffff); }
OVERLOADED float16 inverse_root(float16 v) { return __builtin_ia32_rsqrt14ps512_mask(v, v, 0xffff); }
OVERLOADED bool any_of(int16 flags) { return __builtin_ia32_cvtd2mask512(flags) != 0; }

// A row of the scene table fits in one vector, so a single shuffle looks up sixteen objects.
OVERLOADED float16 entry(global const float* scene, int row, int16 thing) {
    return __builtin_ia32_permvarsf512(((global const LooseFloat16*)scene)[row], thing);
}
#else
OVERLOADED float inverse(float v) { return 1.0f / v; }
OVERLOADED float inverse_root(float v) { return 1.0f / sqrt(v); }
OVERLOADED float16 inverse(float16 v) { return 1.0f / v; }
OVERLOADED float16 inverse_root(float16 v) { return 1.0f / sqrt(v); }
OVERLOADED bool any_of(int16 flags) { return any(flags.lo | flags.hi); }
OVERLOADED float16 entry(global const float* scene, int row, int16 i) {
    global const float* r = scene + row * THINGS;
    return (float16)(r[i.s0], r[i.s1], r[i.s2], r[i.s3], r[i.s4], r[i.s5], r[i.s6], r[i.s7], r[i.s8], r[i.s9],
                     r[i.sa], r[i.sb], r[i.sc], r[i.sd], r[i.se], r[i.sf]);
}
#endif

// Prefetches an address, which need not be valid. OpenCL's prefetch() does nothing on PoCL.
OVERLOADED void will_need(global const float4* place) {
#if defined(__clang__) && defined(__x86_64__)
    __builtin_prefetch((const void*)(size_t)place, 0, 2);
#endif
}

// Computes out = keep × old for `count` pixels, four at a time.
OVERLOADED void fade(global float4* out, global const float4* old, int count, float keep) {
    int i = 0;
    for (; i + 4 <= count; i += 4) *(global LooseFloat16*)(out + i) = keep * *(global const LooseFloat16*)(old + i);
    for (; i < count; ++i) out[i] = keep * old[i];
}
