// The code of <convolve.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel convolve(Image in, int x, int y,
                     Weights weights,  // = (0 -1 0; -1 5 -1; 0 -1 0) Rows of numbers, an odd count each way
                     bool normalize,   // = off Divide by the weights' sum, unless that is 0
                     float offset      // = 0 Added to the result
) {
    const int right = weights.width / 2, down = weights.height / 2;
    Pixel straight = 0.0f, by_alpha = 0.0f;
    float total = 0.0f, size = 0.0f;
    for (int j = 0; j < weights.height; ++j) {
        for (int i = 0; i < weights.width; ++i) {
            const float weight = weights.values[j * weights.width + i];
            if (weight == 0.0f) continue;  // so that a NaN there does not count
            const Pixel other = at(in, x + right - i, y + down - j);  // convolution mirrors the weights
            straight += weight * other;
            by_alpha += weight * premultiply(other);
            total += weight;
            size += fabs(weight);
        }
    }
    const float gain = normalize && fabs(total) > 1e-6f * size ? 1.0f / total : 1.0f;
    if (total < size || size == 0.0f) return keep_alpha(gain * straight + offset, at(in, x, y));
    const Pixel mean = unpremultiply(by_alpha / total);
    return keep_alpha(gain * total * mean + offset, mean);
}
