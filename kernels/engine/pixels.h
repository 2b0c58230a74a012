// Types and helpers that every pixel stage and tuned kernel may use.
#pragma once

#define INLINE static inline __attribute__((always_inline))

// An 8-bit colour, with red in the low byte and straight alpha in the high one.
typedef uint Rgba8;

// A colour table, chosen by name. Its entries are opaque.
typedef struct {
    global const Rgba8* entries;
    int size;
} Table;

// Rows of numbers that the user types. Both sides are odd.
typedef struct {
    global const float* values;
    int width, height;
} Weights;

// A .cube file. `values` holds the least and the greatest input colour of the curves, then those of the
// lattice, then the entries of each, as RGB. A part that the file lacks has a size of 0.
typedef struct {
    global const float* values;
    int curve_size, lattice_size;
} Cube;

// Parameters that default to the ends of the first input's range.
typedef float RangeMin;
typedef float RangeMax;

// 0..1, with NaN as 0.
INLINE float saturate(float v) {
    v = v > 0.0f ? v : 0.0f;
    return v < 1.0f ? v : 1.0f;
}

// sin(2 pi turns) to within 2e-5. Unlike sin(), it vectorises on CPU drivers.
INLINE float sine(float turns) {
    const float t = turns - floor(turns + 0.5f);
    const float u = t * t;
    return t * (0.25f - u) * (25.132286f + u * (-64.799154f + u * (66.319292f + u * -32.879438f)));
}

INLINE Rgba8 rgba8(float r, float g, float b, float a) {
    return (int)(saturate(r) * 255.0f + 0.5f) | (int)(saturate(g) * 255.0f + 0.5f) << 8 |
           (int)(saturate(b) * 255.0f + 0.5f) << 16 | (uint)(int)(saturate(a) * 255.0f + 0.5f) << 24;
}

// Channel 0 (red) to 3 (alpha), as 0..1.
INLINE float channel(Rgba8 colour, int index) {
    return (int)(colour >> 8 * index & 255) * (1.0f / 255);
}

// Conversions between the three kinds of pixel. One channel is grey; NaN is transparent.
INLINE float float_from_float(float v) { return v; }
INLINE float4 float4_from_float4(float4 c) { return c; }
INLINE Rgba8 Rgba8_from_Rgba8(Rgba8 c) { return c; }
INLINE float4 float4_from_float(float v) { return (float4)(v, v, v, 1.0f); }
INLINE float float_from_float4(float4 c) { return 0.299f * c.x + 0.587f * c.y + 0.114f * c.z; }
INLINE float float_from_Rgba8(Rgba8 c) {
    return 0.299f * channel(c, 0) + 0.587f * channel(c, 1) + 0.114f * channel(c, 2);
}
INLINE float4 float4_from_Rgba8(Rgba8 c) {
    return convert_float4((int4)(c) >> (int4)(0, 8, 16, 24) & 255) * (1.0f / 255);
}
INLINE Rgba8 Rgba8_from_float(float v) { return v == v ? rgba8(v, v, v, 1.0f) : 0; }
INLINE Rgba8 Rgba8_from_float4(float4 c) {
    const int4 missing = c != c;
    const int4 bytes = convert_int4(clamp(c, 0.0f, 1.0f) * 255.0f + 0.5f);
    return as_uint(convert_uchar4(missing)) ? 0 : as_uint(convert_uchar4(bytes));
}

// Averages weight colour by alpha: premultiply each pixel, add them up, unpremultiply the mean.
INLINE float premultiply_float(float v) { return v; }
INLINE float unpremultiply_float(float v) { return v; }
INLINE float4 premultiply_float4(float4 c) { return c * (float4)(c.www, 1.0f); }
INLINE float4 unpremultiply_float4(float4 c) {
    return c.w < 1e-6f ? (float4)(0.0f) : c / (float4)(c.www, 1.0f);
}
