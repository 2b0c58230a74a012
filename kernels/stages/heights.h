// This helper lets a stage read a picture's luminance as the height of a landscape.
#pragma once

// Returns the height at an offset from (x, y). A fully transparent pixel counts as level with (x, y).
INLINE float height_beside(Image in, int x, int y, int dx, int dy) {
    const float value = value_at(in, x + dx, y + dy), here = value_at(in, x, y);
    return alpha_at(in, x + dx, y + dy) <= 0.0f ? here : value;
}
