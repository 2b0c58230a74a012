// These helpers draw a field of vectors: a colour wheel for each pixel, and arrows on a grid.
#pragma once

// The hue gives the direction, and the colour fades to white as the vector shortens. A length of 1 is the full colour.
INLINE float3 wheel_colour(float2 v) {
    const float size = sqrt(dot(v, v));
    const float3 towards = size > 0.0f ? (v.x * (float3)(1.0f, -0.5f, -0.5f) + v.y * (float3)(0.0f, 0.866f, -0.866f)) / size : 0.0f;
    return 1.0f - saturate(size) * (1.0f - saturate(0.5f + towards));
}

// Returns the side of the squares that each hold one arrow, in pixels.
INLINE int arrow_spacing(int width, int height) {
    return max(12, max(width, height) / 40);
}

// Returns the middle pixel of the square that holds a pixel.
INLINE int arrow_centre(int place, int spacing) {
    return place / spacing * spacing + spacing / 2;
}

// Returns how much of a pixel is covered by the arrow for `v`. `offset` is the pixel's place from the arrow's middle.
INLINE float arrow_cover(float2 v, float2 offset, int spacing) {
    const float size = sqrt(dot(v, v)), reach = 0.45f * spacing * saturate(size);
    if (!(reach > 1.0f) || !(size < INFINITY)) return 0.0f;
    const float to_tip = reach - dot(offset, v) / size, aside = fabs(offset.x * v.y - offset.y * v.x) / size;
    const float head = fmin(0.25f * spacing, reach), half_width = to_tip < head ? 0.5f * to_tip : 0.02f * spacing + 0.1f;
    return saturate(half_width - aside + 0.5f) * saturate(2.0f * reach - to_tip + 0.5f);
}
