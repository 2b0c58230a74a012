// The code of <keys.h> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
#pragma once
#define KEYS_NEAR(d, a) ((((a) + 2) * (d) - ((a) + 3)) * (d) * (d) + 1)
#define KEYS_FAR(d, a) ((a) * ((d) - 1) * ((d) - 2) * ((d) - 2))
#define LEVEL_OF(sample) (fabs(sample) < 1e30f ? (sample) : 0.0f)
#define CARRY_TERMS 256
#define CARRY(type, sum, part)                                               \
    do {                                                                     \
        const type grown = (sum) + (part), left = (part) - (grown - (sum));  \
        (sum) = grown;                                                       \
        (part) = LEVEL_OF(left);                                             \
    } while (0)
typedef struct {
    int first, count;
    int offset;
    int step;
    int unit;
} Taps;
INLINE Taps taps(int i, int samples, int outputs) {
    const int step = 2 * outputs, unit = 2 * max(samples, outputs);
    const long centre = (2L * i + 1) * samples - outputs;
    const long left = centre - 2 * unit;
    const int first = (left >= 0 ? left : left - step + 1) / step + 1;
    const int offset = (long)first * step - centre;
    const Taps result = {first, (2 * unit - offset + step - 1) / step, offset, step, unit};
    return result;
}
INLINE int nearest_sample(Taps t) {
    return t.first + (t.step / 2 - t.offset) / t.step;
}
INLINE bool tap_counts(Taps t, int k) {
    return abs(t.offset + k * t.step) != t.unit;
}
INLINE float tap_weight(Taps t, int k, float a) {
    const float d = (int)abs(t.offset + k * t.step) * (1.0f / t.unit);
    return d < 1 ? KEYS_NEAR(d, a) : KEYS_FAR(d, a);
}
