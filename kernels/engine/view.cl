// This kernel prepares a result for the window. It stretches the contrast and converts to the screen's colours. It
// can also show a second picture behind a wipe, show the difference of the two, and mark values that are missing or
// out of range.
//
// The engine describes the result with DEFINE_SHOWN, SHOWN_AS_COLOUR, SHOWN_DATA_CHANNELS and SHOWN_IS_SRGB, and the
// second picture with the same names for OTHER. It defines IN_TILES if the device holds only some of their rows.
#include "storage.h"
#include "target.h"
#include "../stages/vector_field.h"

DEFINE_SHOWN
DEFINE_OTHER
#define SHOWN_AT(x, y) SHOWN_AS_COLOUR(shown_load(PIXEL_IN(shown, shown, shown_pitch, x, HELD_ROW(shown, y)), shown_pitch))
#define OTHER_AT(x, y) OTHER_AS_COLOUR(other_load(PIXEL_IN(other, other, other_pitch, x, HELD_ROW(other, y)), other_pitch))

#ifdef IN_TILES
// The engine runs a tile again if it lacked a row. Every column reads the same rows, so only the first reports them.
INLINE int held_row(int y, int2 held, global int* rows_read) {
    if (get_global_id(0) == 0) {
        atomic_min(rows_read, y);
        atomic_max(rows_read + 1, y);
    }
    return clamp(y, held.x, held.y - 1) - held.x;
}
#define HELD_ROW(name, y) held_row(y, name##_held, name##_rows_read)
#define TILE_ARGUMENTS(name) int2 name##_held, global int* name##_rows_read,
#else
#define HELD_ROW(name, y) (y)
#define TILE_ARGUMENTS(name)
#endif

// These are the colours of the marks. The legend in the panel must use the same colours.
#define MISSING 0xffff00ffu
#define INFINITE 0xff00ffffu
#define TOO_HIGH 0xff0000ffu
#define TOO_LOW 0xffff6000u

INLINE float scale_of(float low, float high) {
    return low == high ? 0.0f : 0.5f / (0.5f * high - 0.5f * low);
}

INLINE float4 stretched(float4 c, float low, float high) {
    return (float4)((c.xyz - low) * scale_of(low, high), c.w);
}

// Data has no alpha. One of its channels is shown in grey, or else its first three as red, green and blue.
INLINE float4 selected(float4 v, int data_channels, int channel) {
    if (data_channels == 0) return v;
    if (channel < 0 || channel >= data_channels) return as_opaque(v);
    return float4_from_float(channel == 0 ? v.x : channel == 1 ? v.y : channel == 2 ? v.z : v.w);
}

INLINE bool shows_vectors(int data_channels, int channel) {
    return data_channels == 2 && (channel < 0 || channel >= 2);
}

INLINE float vector_scale(float low, float high) {
    const float longest = fmax(fabs(low), fabs(high));
    return longest > 0.0f ? 1.0f / longest : 0.0f;
}

INLINE float4 on_wheel(float2 v, float ink) {
    return isnan(v.x + v.y) ? (float4)(0.0f) : (float4)(wheel_colour(v) * (1.0f - 0.85f * ink), 1.0f);
}

// Converts a colour to sRGB. It interpolates tetrahedrally in a lattice of linear sRGB values, and then applies the
// sRGB curve. A lattice with a side of 2 stands for a matrix, so it is also valid outside 0..1.
INLINE float4 on_screen(float4 c, global const float4* lattice, int side) {
    const float3 place = (side == 2 ? c.xyz : saturate(c.xyz)) * (float)(side - 1);
    const int3 cell = side == 2 ? (int3)(0) : min(CONVERTED(place, int3), side - 2);
    const float3 part = place - CONVERTED(cell, float3);
    const float most = fmax(part.x, fmax(part.y, part.z)), least = fmin(part.x, fmin(part.y, part.z));
    const float middle = part.x + part.y + part.z - most - least;
    const int plane = side * side, first = cell.x + cell.y * side + cell.z * plane, last = first + 1 + side + plane;
    const int longest = part.x == most ? 1 : part.y == most ? side : plane;
    const int shortest = part.z == least ? plane : part.y == least ? side : 1;
    const float3 light = saturate(((1.0f - most) * lattice[first] + (most - middle) * lattice[first + longest] +
                                   (middle - least) * lattice[last - shortest] + least * lattice[last]).xyz);
    const float3 encoded = light <= 0.0031308f ? 12.92f * light : 1.055f * power(light, 1 / 2.4f) - 0.055f;
    return (float4)(c.xyz == c.xyz ? encoded : c.xyz, c.w);
}

// Returns a mark if the pixel is missing, infinite, or would be clamped in a picture file.
INLINE Rgba8 marked(float4 raw, float4 shown, Rgba8 otherwise) {
    const float most = fmax(shown.x, fmax(shown.y, shown.z)), least = fmin(shown.x, fmin(shown.y, shown.z));
    const float hair = 1e-5f;
    if (any(raw != raw)) return MISSING;
    if (any(fabs(raw) == INFINITY)) return INFINITE;
    return most > 1 + hair ? TOO_HIGH : least < -hair ? TOO_LOW : otherwise;
}

kernel void view(global const shown_element* restrict shown, int shown_pitch, int width, int height, float shown_low,
                 float shown_high, global const float4* shown_lattice, int shown_side, TILE_ARGUMENTS(shown)
                 global const other_element* restrict other, int other_pitch, int other_width, int other_height,
                 float other_low, float other_high, global const float4* other_lattice, int other_side, TILE_ARGUMENTS(other)
                 Rgba8Target out, int out_pitch, float wipe, float gain, int marks, int channel, int origin) {
    const int x = get_global_id(0), y = origin + get_global_id(1);
    if (x >= width || y >= height) return;
    float4 raw = selected(SHOWN_AT(x, y), SHOWN_DATA_CHANNELS, channel);
    float4 colour = stretched(raw, shown_low, shown_high);
    if (shows_vectors(SHOWN_DATA_CHANNELS, channel)) {
        const float scale = vector_scale(shown_low, shown_high);
        const int spacing = arrow_spacing(width, height), column = arrow_centre(x, spacing), row = arrow_centre(y, spacing);
        const float2 arrow = SHOWN_AT(min(column, width - 1), min(row, height - 1)).xy * scale;
        colour = on_wheel(raw.xy * scale, arrow_cover(arrow, (float2)(x - column, y - row), spacing));
    }
    float4 seen = SHOWN_IS_SRGB ? colour : on_screen(colour, shown_lattice, shown_side);

    if (gain > 0 || x + 0.5f < wipe) {
        const int column = min((int)((x + 0.5f) * ((float)other_width / width)), other_width - 1);
        const int row = min((int)((y + 0.5f) * ((float)other_height / height)), other_height - 1);
        const float4 second = selected(OTHER_AT(column, row), OTHER_DATA_CHANNELS, channel);
        if (gain > 0) {
            // A difference in alpha alone shows as grey.
            const float4 apart = fabs(raw - second) * gain;
            seen = colour = (float4)(apart.xyz * fabs(scale_of(shown_low, shown_high)) + apart.w, 1.0f);
        } else {
            raw = second;
            colour = stretched(second, other_low, other_high);
            if (shows_vectors(OTHER_DATA_CHANNELS, channel)) colour = on_wheel(second.xy * vector_scale(other_low, other_high), 0.0f);
            seen = OTHER_IS_SRGB ? colour : on_screen(colour, other_lattice, other_side);
        }
    }
    const Rgba8 plain = Rgba8_from_float4(seen);
    put(out, out_pitch, x, y, marks ? marked(raw, colour, plain) : plain);
}
