// Looking a value up in a colour table.
#pragma once

// Table entries per unit of value. Equal limits give 0, and so entry 0.
INLINE float table_scale(int size, float low, float high) {
    return low == high ? 0.0f : size / (high - low);
}

INLINE Rgba8 table_colour(global const Rgba8* entries, int size, float low, float scale, float v) {
    float place = (v - low) * scale;
    place = place > 0.0f ? place : 0.0f;
    const Rgba8 colour = entries[(int)(place < size - 1 ? place : size - 1)];
    return v == v ? colour : 0;
}
