// These helpers look up a value in a colour table.
#pragma once

// Returns the number of table entries per unit of value. If the limits are equal it returns 0, so every value gets
// the first entry.
INLINE float table_scale(int size, float low, float high) {
    return low == high ? 0.0f : size / (high - low);
}

INLINE Rgba8 table_colour(global const Rgba8* entries, int size, float low, float scale, float v) {
    float place = (v - low) * scale;
    place = place > 0.0f ? place : 0.0f;
    const Rgba8 colour = entries[(int)(place < size - 1 ? place : size - 1)];
    return v == v ? colour : 0;
}
