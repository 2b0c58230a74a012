// These random numbers are hashes and keep no state, so a picture does not depend on the order in which work-items
// run.
#pragma once

// Scrambles 32 bits by a permutation in which each input bit flips about half of the output bits. The constants are
// from Chris Wellons's "lowbias32". The offset keeps 0 from mapping to itself.
static inline __attribute__((always_inline)) uint scrambled(uint bits) {
    bits += 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

static inline __attribute__((always_inline)) uint random_bits(uint seed, uint frame, uint index) {
    return scrambled(scrambled(scrambled(seed) ^ frame) ^ index);
}

// Turns random bits into a number that is at least 0 and less than 1.
static inline __attribute__((always_inline)) float uniform(uint bits) {
    return (int)(bits >> 8) * 0x1p-24f;
}
