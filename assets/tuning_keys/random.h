// The code of <random.h> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
#pragma once
static inline __attribute__((always_inline)) uint scrambled(uint bits) {
    bits += 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}
static inline __attribute__((always_inline)) uint random_bits(uint seed, uint frame, uint index) {
    return scrambled(scrambled(scrambled(seed) ^ frame) ^ index);
}
static inline __attribute__((always_inline)) float uniform(uint bits) {
    return (int)(bits >> 8) * 0x1p-24f;
}
