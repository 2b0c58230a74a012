// The code of <bell.h> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
#pragma once
typedef struct {
    int radius;
    float weight;
    float total;
    float fall;
    float growth;
} Bell;
INLINE Bell begin_bell(float sigma) {
    const float t = 0.5f / (sigma * sigma);
    const float fall = t < 0.03f ? t * (1.0f - t * (0.5f - t / 6)) : 1.0f - exponential(-t);
    const Bell bell = {(int)(4.0f * sigma + 0.5f), 1.0f, 1.0f, fall, fall * (2.0f - fall)};
    return bell;
}
INLINE float next_weight(Bell* bell) {
    bell->weight -= bell->weight * bell->fall;
    bell->fall = bell->fall * (1.0f - bell->growth) + bell->growth;
    bell->total += 2.0f * bell->weight;
    return bell->weight;
}
