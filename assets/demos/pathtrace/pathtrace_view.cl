// These stages create the path tracer's states, and turn its sums of light into a picture.

//@ format = 1

// Both states begin as zeros.
stage float blank(void) {
    return 0.0f;
}

stage float4 dark(void) {
    return 0.0f;
}

// Applies Hejl and Burgess-Dawson's film curve, which includes the display's gamma. The mean light v becomes v (6.2
// v + 0.5) / (v (6.2 v + 1.7) + 0.06). Substituting v = sum / weight merges the two divisions into one.
stage Pixel develop(Image sum, int x, int y,
                    float exposure  // = 0.7 [0.05, 8] Multiplies the light
) {
    const Pixel total = at(sum, x, y), weight = alpha_of(total) + 1e-6f;
    const Pixel v = total > 0.0f ? exposure * total : 0.0f;
    const Pixel shade = v * (6.2f * v + 0.5f * weight) / (v * (6.2f * v + 1.7f * weight) + 0.06f * weight * weight);
    return keep_alpha(shade, 1.0f + 0.0f * v);
}
