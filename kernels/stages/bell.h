// The weights of a Gaussian, from its middle outwards. Each follows from the last, so none needs an exp().
#pragma once

typedef struct {
    int radius;    // 4 sigma, rounded, as SciPy has it
    float weight;  // the last one given; the middle's is 1
    float total;   // of those given so far, on both sides
    float fall;    // the share that the next weight loses. Kept as that, it stays exact for a wide bell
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
