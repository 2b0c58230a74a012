// This stage convolves the picture with a grid of weights that the user types.

//@ format = 1
//@ about = "Convolves with your own weights"
//@ reach = "(max(weights_width, weights_height) - 1) / 2"

stage Pixel convolve(Image in, int x, int y,
                     Weights weights,  // = (0 -1 0; -1 5 -1; 0 -1 0) Rows of numbers, an odd count each way
                     bool normalize,   // = off Divide by the weights' sum, unless that is 0
                     float offset      // = 0 Added to the result
) {
    const int right = weights.width / 2, down = weights.height / 2;
    const Pixel here = at(in, x, y);
    Pixel straight = 0.0f, by_alpha = 0.0f;
    float total = 0.0f, size = 0.0f;
    for (int j = 0; j < weights.height; ++j) {
        for (int i = 0; i < weights.width; ++i) {
            const float weight = weights.values[j * weights.width + i];
            if (weight == 0.0f) continue;  // Skip the pixel, because 0 times NaN would be NaN.
            // Convolution mirrors the weights, so the offsets are subtracted.
            const Pixel other = at(in, x + right - i, y + down - j);
            straight += weight * visible_or(other, here);
            by_alpha += weight * premultiply(other);
            total += weight;
            size += fabs(weight);
        }
    }
    // `gain` is a Pixel because, as a float, it can crash the compiler of PoCL 6.
    const Pixel gain = normalize && fabs(total) > 1e-6f * size ? 1.0f / total : 1.0f;

    // A filter with a negative weight sharpens or finds edges, so it leaves alpha unchanged. Any other filter is a
    // blur, which weights colour by alpha.
    if (total < size || size == 0.0f) return keep_alpha(gain * straight + offset, here);
    const Pixel mean = unpremultiply(by_alpha / total);
    return keep_alpha(gain * total * mean + offset, mean);
}
