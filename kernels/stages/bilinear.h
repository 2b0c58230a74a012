// These functions interpolate bilinearly between four pixels, some of which may be missing (NaN).
#pragma once

INLINE void add_corner(Pixel corner, float weight, Pixel* sum, Pixel* total) {
    const Pixel counted = corner == corner ? (Pixel)weight : 0.0f;
    *sum += counted > 0.0f ? counted * corner : 0.0f;
    *total += counted;
}

// Interpolates at `u` across and `v` down, both from 0 to 1. The result is missing only if the nearest corner is
// missing, so a hole keeps its size.
INLINE Pixel between(Pixel top_left, Pixel top_right, Pixel bottom_left, Pixel bottom_right, float u, float v) {
    const Pixel plain = mix(mix(top_left, top_right, u), mix(bottom_left, bottom_right, u), v);
    if (!isnan(dot(plain, plain))) return plain;
    Pixel sum = 0.0f, total = 0.0f;
    add_corner(top_left, (1.0f - u) * (1.0f - v), &sum, &total);
    add_corner(top_right, u * (1.0f - v), &sum, &total);
    add_corner(bottom_left, (1.0f - u) * v, &sum, &total);
    add_corner(bottom_right, u * v, &sum, &total);
    const Pixel nearest = v < 0.5f ? (u < 0.5f ? top_left : top_right) : (u < 0.5f ? bottom_left : bottom_right);
    return nearest == nearest ? sum / total : nearest;
}
