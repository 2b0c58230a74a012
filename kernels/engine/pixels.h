// Every pixel stage and tuned kernel may use these types and helpers.
#pragma once

#define INLINE static inline __attribute__((always_inline))
#define OVERLOADED static inline __attribute__((always_inline, overloadable))

// An Rgba8 is a colour with 8 bits a channel. Red is in the low byte, and straight alpha is in the high byte.
typedef uint Rgba8;

// A Data4 is four plain numbers, none of which is alpha.
typedef float4 Data4;

// A Table is a colour table that the user chooses by name. Its entries are opaque.
typedef struct {
    global const Rgba8* entries;
    int size;
} Table;

// Weights are rows of numbers that the user types. The width and the height are both odd.
typedef struct {
    global const float* values;
    int width, height;
} Weights;

// A Cube holds the contents of a .cube file. `values` is a list of RGB triples, in this order: the least and the
// greatest input of the curves, the least and the greatest input of the lattice, the entries of the curves, and the
// entries of the lattice. If the file has no curves or no lattice, that part's size is 0.
typedef struct {
    global const float* values;
    int curve_size, lattice_size;
} Cube;

// Axes holds the layout of a plot, in pixels, and its labels. The engine computes both from the stage's first input
// and its RangeMin and RangeMax parameters.
typedef struct {
    // The curve may use this area.
    int left, right, top, bottom;
    // The colour strip runs from row `bottom` to row strip_end - 1.
    int strip_end;
    // These are the x coordinates of the first and the last sample.
    int start, end;
    // These are the y coordinates of the lower and the upper limit.
    float foot, head;
    // Lines are scaled by this factor. It is 1 unless the picture is more than 720 pixels high.
    float zoom;
    // For each quarter of a pixel from `start` to `end`, this holds a sample's index and the fraction past it.
    global const float* places;
    // For each column and then each row, this holds 1 if a grid line runs along it.
    global const float* rules;
    // For each row, this holds the row's offset in `ink` and its length.
    global const int* ink_rows;
    // This says how much of each pixel the labels cover.
    global const float* ink;
} Axes;

// A Text is a line that the user types. Each letter is a Unicode code point.
typedef struct {
    global const int* letters;
    int length;
} Text;

// A Figure holds the layout of a figure, in pixels, and all that is drawn in black. The engine computes both from
// the stage's inputs, its RangeMin and RangeMax, and the parameters that have the names used in stages/figure.cl.
typedef struct {
    // The picture fills this area.
    int left, right, top, bottom;
    // The colour bar fills this area, which is empty if there is no bar.
    int bar_left, bar_right, bar_top, bar_bottom;
    // This is the thickness of a line.
    int line;
    // For each row, this holds the row's offset in `ink` and its length. A row leaves out the picture's pixels.
    global const int* ink_rows;
    // This says how much of each pixel the text and the lines cover.
    global const float* ink;
} Figure;

// A parameter of one of these types defaults to the lower or the upper end of the first input's range.
typedef float RangeMin;
typedef float RangeMax;

// Adding this number rounds a small float to a whole number, which is then in the low bits of the sum.
#define ROUNDER 0x1.8p23f

#define Real float
#define AS_BITS as_int
#define AS_REAL as_float
#include "maths.h"

#define Real float2
#define AS_BITS as_int2
#define AS_REAL as_float2
#include "maths.h"

#define Real float3
#define AS_BITS as_int3
#define AS_REAL as_float3
#include "maths.h"

#define Real float4
#define AS_BITS as_int4
#define AS_REAL as_float4
#include "maths.h"

// Converts a vector in one step. PoCL's convert_ functions split the vector up, which is slower.
#ifdef __clang__
#define CONVERTED(vector, type) __builtin_convertvector(vector, type)
#else
#define CONVERTED(vector, type) convert_##type(vector)
#endif

INLINE Rgba8 rgba8(float r, float g, float b, float a) {
    return (int)(saturate(r) * 255.0f + 0.5f) | (int)(saturate(g) * 255.0f + 0.5f) << 8 |
           (int)(saturate(b) * 255.0f + 0.5f) << 16 | (uint)(int)(saturate(a) * 255.0f + 0.5f) << 24;
}

// Returns one channel of a colour as a value from 0 to 1. `index` runs from 0 for red to 3 for alpha.
INLINE float channel(Rgba8 colour, int index) {
    return (int)(colour >> 8 * index & 255) * (1.0f / 255);
}

// These return the luminance and the alpha of each type of pixel.
INLINE float luminance_from_float(float v) { return v; }
INLINE float luminance_from_float4(float4 c) { return 0.299f * c.x + 0.587f * c.y + 0.114f * c.z; }
INLINE float luminance_from_Rgba8(Rgba8 c) {
    return 0.299f * channel(c, 0) + 0.587f * channel(c, 1) + 0.114f * channel(c, 2);
}
INLINE float alpha_from_float(float v) { return 1.0f; }
INLINE float alpha_from_float4(float4 c) { return c.w; }
INLINE float alpha_from_Rgba8(Rgba8 c) { return channel(c, 3); }

// These convert between the three types of pixel. A single channel becomes grey. NaN becomes transparent in an
// Rgba8, and a fully transparent colour becomes NaN in a single channel.
INLINE float float_from_float(float v) { return v; }
INLINE float4 float4_from_float4(float4 c) { return c; }
INLINE Rgba8 Rgba8_from_Rgba8(Rgba8 c) { return c; }
INLINE float4 float4_from_float(float v) { return (float4)(v, v, v, 1.0f); }
INLINE float float_from_float4(float4 c) { return c.w <= 0.0f ? NAN : luminance_from_float4(c); }
INLINE float float_from_Rgba8(Rgba8 c) { return c >> 24 == 0 ? NAN : luminance_from_Rgba8(c); }
INLINE float4 float4_from_Rgba8(Rgba8 c) {
    return CONVERTED((int4)(c) >> (int4)(0, 8, 16, 24) & 255, float4) * (1.0f / 255);
}
INLINE Rgba8 Rgba8_from_float(float v) { return v == v ? rgba8(v, v, v, 1.0f) : 0; }
INLINE Rgba8 Rgba8_from_float4(float4 c) {
    const uchar4 bytes = CONVERTED(CONVERTED(saturate(c) * 255.0f + 0.5f, int4), uchar4);
    return as_uint(CONVERTED(c != c, uchar4)) ? 0 : as_uint(bytes);
}

// These take a Pixel and return a Pixel, so that the same stage works on one channel, on data and on colour. Plain
// numbers have no alpha, and each of their channels stands alone.
#define DEFINE_PLAIN_HELPERS(prefix, Type)                                             \
    OVERLOADED Type prefix##keep_alpha(Type result, Type original) { return result; }  \
    OVERLOADED Type prefix##alpha_of(Type v) { return 1.0f; }                          \
    OVERLOADED Type prefix##grey_of(Type v) { return v; }                              \
    OVERLOADED Type prefix##channel_mean(Type v) { return v; }                         \
    OVERLOADED Type prefix##next_channel(Type v) { return v; }                         \
    OVERLOADED Type prefix##visible_or(Type v, Type otherwise) { return v; }
DEFINE_PLAIN_HELPERS(, float)
DEFINE_PLAIN_HELPERS(, float2)
DEFINE_PLAIN_HELPERS(, float3)

#ifdef PIXELS_ARE_Data4
DEFINE_PLAIN_HELPERS(, Data4)
#else
// Returns `result` with the alpha of `original`. Use it after arithmetic on a colour, which changes alpha too.
OVERLOADED float4 keep_alpha(float4 result, float4 original) { return (float4)(result.xyz, original.w); }
OVERLOADED float4 alpha_of(float4 c) { return c.wwww; }
OVERLOADED float4 grey_of(float4 c) { return keep_alpha(0.299f * c.xxxx + 0.587f * c.yyyy + 0.114f * c.zzzz, c); }
OVERLOADED float4 channel_mean(float4 c) { return (c.xxxx + c.yyyy + c.zzzz) * (1.0f / 3); }
OVERLOADED float4 next_channel(float4 c) { return c.yzxw; }
OVERLOADED float4 visible_or(float4 c, float4 otherwise) { return c.wwww <= 0.0f ? otherwise : c; }
#endif

// An average must weight colour by alpha. To do that, premultiply each pixel, take the mean, and unpremultiply it.
INLINE float premultiply_float(float v) { return v; }
INLINE float unpremultiply_float(float v) { return v; }
INLINE float4 premultiply_float4(float4 c) { return c * (float4)(c.www, 1.0f); }
INLINE float4 unpremultiply_float4(float4 c) {
    return c.w < 1e-6f ? (float4)(0.0f) : c / (float4)(c.www, 1.0f);
}
