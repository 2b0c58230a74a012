// The code of <table.h> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
#pragma once
INLINE float table_scale(int size, float low, float high) {
    return low == high ? 0.0f : size / (high - low);
}
INLINE Rgba8 table_colour(global const Rgba8* entries, int size, float low, float scale, float v) {
    float place = (v - low) * scale;
    place = place > 0.0f ? place : 0.0f;
    const Rgba8 colour = entries[(int)(place < size - 1 ? place : size - 1)];
    return v == v ? colour : 0;
}
