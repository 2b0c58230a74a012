// This header defines Keys' cubic filter along one axis (R. Keys, "Cubic convolution interpolation", 1981). A tap
// is one of the samples that contribute to an output.
#pragma once

// These give the weight of a sample at distance d. KEYS_NEAR applies from 0 to 1, and KEYS_FAR from 1 to 2. They
// are macros so that they also work on vectors.
#define KEYS_NEAR(d, a) ((((a) + 2) * (d) - ((a) + 3)) * (d) * (d) + 1)
#define KEYS_FAR(d, a) ((a) * ((d) - 1) * ((d) - 2) * ((d) - 2))

// The filters add up differences from a nearby sample, called the level. Otherwise the rounding errors in the
// weights would hide small changes in large values. A missing or infinite sample cannot be the level, so 0 is used
// instead.
#define LEVEL_OF(sample) (fabs(sample) < 1e30f ? (sample) : 0.0f)

// A long sum stops growing once its terms are smaller than its last bit. So terms are first added to `part`. After
// every CARRY_TERMS terms, CARRY adds `part` to `sum`, and leaves in `part` whatever was lost to rounding.
#define CARRY_TERMS 256
#define CARRY(type, sum, part)                                               \
    do {                                                                     \
        const type grown = (sum) + (part), left = (part) - (grown - (sum));  \
        (sum) = grown;                                                       \
        (part) = LEVEL_OF(left);                                             \
    } while (0)

// Taps describes the samples that contribute to one output. Distances are integers, and a distance of `unit` is
// d = 1 in the filter. Integers are exact at any picture size, whereas a position in floats would drift.
typedef struct {
    int first, count;
    int offset;  // This is the signed distance from the output's centre to the first sample.
    int step;    // This is the distance between samples.
    int unit;    // This is one sample's width when enlarging. When shrinking it is one output's, so the filter widens.
} Taps;

// Returns the taps of output `i` when a row of `samples` pixels is resized to `outputs`. The centres of the two
// rows are aligned.
INLINE Taps taps(int i, int samples, int outputs) {
    const int step = 2 * outputs, unit = 2 * max(samples, outputs);
    // Computing the centre directly would need a 64-bit division, which is slow on a GPU. Instead, a float estimate
    // picks a sample near the centre. The distance from that sample is small, so it comes out right even though the
    // 32-bit arithmetic wraps.
    const int near = (i + 0.5f) * ((float)samples / outputs);
    const int centre = as_int((2u * i + 1) * samples - outputs - (uint)near * step);
    const int left = centre - 2 * unit;
    const int further = (left >= 0 ? left : left - step + 1) / step + 1;
    const int offset = further * step - centre;
    const Taps result = {near + further, (2 * unit - offset + step - 1) / step, offset, step, unit};
    return result;
}

INLINE int nearest_sample(Taps t) {
    return t.first + (t.step / 2 - t.offset) / t.step;
}

// Returns whether tap k has any weight. A sample exactly one unit away has none, and skipping it keeps a NaN from
// spreading when the size does not change.
INLINE bool tap_counts(Taps t, int k) {
    return abs(t.offset + k * t.step) != t.unit;
}

INLINE float tap_weight(Taps t, int k, float a) {
    const float d = (int)abs(t.offset + k * t.step) * (1.0f / t.unit);
    return d < 1 ? KEYS_NEAR(d, a) : KEYS_FAR(d, a);
}
