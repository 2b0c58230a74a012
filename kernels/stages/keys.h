// Keys' cubic filter along one axis (R. Keys, "Cubic convolution interpolation", 1981).
#pragma once

// The weight of a sample at distance d: NEAR for d up to 1, FAR from 1 to 2. Macros, to serve vectors too.
#define KEYS_NEAR(d, a) ((((a) + 2) * (d) - ((a) + 3)) * (d) * (d) + 1)
#define KEYS_FAR(d, a) ((a) * ((d) - 1) * ((d) - 2) * ((d) - 2))

// Sums are of differences from a sample nearby, so that the weights' rounding does not drown small changes
// in large values. One that is missing or infinite will not do for that.
#define LEVEL_OF(sample) (fabs(sample) < 1e30f ? (sample) : 0.0f)

// A long sum stops growing once its terms are under its last bit. So terms gather in `part`, and after each
// CARRY_TERMS of them, this moves into `sum` as much as fits.
#define CARRY_TERMS 256
#define CARRY(type, sum, part)                                               \
    do {                                                                     \
        const type grown = (sum) + (part), left = (part) - (grown - (sum));  \
        (sum) = grown;                                                       \
        (part) = LEVEL_OF(left);                                             \
    } while (0)

// The samples that make one output. Distances are whole numbers of 1/unit of the filter's scale,
// so they are exact at any size, where a float position would drift.
typedef struct {
    int first, count;
    int offset;  // signed distance of the first sample
    int step;    // between samples
    int unit;    // one sample when enlarging; one output when shrinking, which widens the filter
} Taps;

// For output `i` of `outputs`, from `samples` samples, with the centres of the two rows aligned.
INLINE Taps taps(int i, int samples, int outputs) {
    const int step = 2 * outputs, unit = 2 * max(samples, outputs);
    // The exact centre needs 64 bits, which a GPU divides slowly. A float finds a sample near it, and the
    // distance from there is small enough to come out right in arithmetic that wraps.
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

// A sample exactly one unit away has no weight. Skipping it keeps a NaN from spreading at 1:1.
INLINE bool tap_counts(Taps t, int k) {
    return abs(t.offset + k * t.step) != t.unit;
}

INLINE float tap_weight(Taps t, int k, float a) {
    const float d = (int)abs(t.offset + k * t.step) * (1.0f / t.unit);
    return d < 1 ? KEYS_NEAR(d, a) : KEYS_FAR(d, a);
}
