// A Bell produces the weights of a Gaussian, from the centre outwards. With t = 1 / (2 sigma^2), the weight at
// distance d is exp(-t d^2). The ratio of one weight to the one before changes by the constant factor exp(-2 t), so
// each weight follows from the previous one and none needs an exp().
#pragma once

typedef struct {
    // The radius is 4 sigma, rounded to the nearest pixel, as in SciPy.
    int radius;
    // This is the most recent weight. The centre's weight is 1.
    float weight;
    // This is the sum of the weights so far, on both sides of the centre.
    float total;
    // The next weight is smaller by this fraction. For a wide Gaussian, that is more precise than a ratio near 1.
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
