// This header converts between the types of pixels, and defines how a buffer of each layout is loaded and stored.
#pragma once
#include "pixels.h"

DEFINE_PLAIN_HELPERS(plain_, float)
DEFINE_PLAIN_HELPERS(plain_, float2)
DEFINE_PLAIN_HELPERS(plain_, float3)
DEFINE_PLAIN_HELPERS(plain_, Data4)
OVERLOADED float unchanged(float v) { return v; }
OVERLOADED float2 unchanged(float2 v) { return v; }
OVERLOADED float3 unchanged(float3 v) { return v; }
OVERLOADED Data4 unchanged(Data4 v) { return v; }

// A float becomes the nearest integer that the type has, and NaN becomes 0.
INLINE float float_from_int(int n) { return n; }
INLINE float float_from_uint(uint n) { return n; }
INLINE int int_from_float(float v) { return v == v ? convert_int_sat_rte(v) : 0; }
INLINE uint uint_from_float(float v) { return v == v ? convert_uint_sat_rte(v) : 0; }
INLINE int int_from_uint(uint n) { return convert_int_sat(n); }
INLINE uint uint_from_int(int n) { return convert_uint_sat(n); }

// Every type converts to and from a Data4, in which the channels that it lacks are 0.
INLINE Data4 Data4_from_float(float v) { return (Data4)(v, 0.0f, 0.0f, 0.0f); }
INLINE Data4 Data4_from_int(int n) { return Data4_from_float(n); }
INLINE Data4 Data4_from_uint(uint n) { return Data4_from_float(n); }
INLINE Data4 Data4_from_float2(float2 v) { return (Data4)(v, 0.0f, 0.0f); }
INLINE Data4 Data4_from_float3(float3 v) { return (Data4)(v, 0.0f); }
INLINE Data4 Data4_from_float4(float4 v) { return v; }
INLINE Data4 Data4_from_Data4(Data4 v) { return v; }
INLINE float float_from_Data4(Data4 v) { return v.x; }
INLINE int int_from_Data4(Data4 v) { return int_from_float(v.x); }
INLINE uint uint_from_Data4(Data4 v) { return uint_from_float(v.x); }
INLINE float2 float2_from_Data4(Data4 v) { return v.xy; }
INLINE float3 float3_from_Data4(Data4 v) { return v.xyz; }
INLINE float4 float4_from_Data4(Data4 v) { return v; }
OVERLOADED Data4 in_all_channels(float v) { return v; }
OVERLOADED float4 as_opaque(Data4 v) { return (float4)(v.xyz, 1.0f); }

// Gives element / white. Two products are quicker than a division, and are rounded correctly on every device.
#define OVER_WHITE(fma, element, white) fma(element, 1.0f / white, element * (white == 255.0f ? -0x1.fdfdfep-33f : white == 65535.0f ? 0x1.0001p-48f : 0.0f))

// Each precision packs a float into its element, and unpacks it again. `white` is the element that stands for 1.
OVERLOADED float pack_full(float v, float white) { return v; }
OVERLOADED float unpack_full(float element, float white) { return element; }
OVERLOADED ushort pack_halves(float v, float white) {
    ushort bits;
    vstore_half_rte(v, 0, (half*)&bits);
    return bits;
}
OVERLOADED float unpack_halves(ushort bits, float white) { return vload_half(0, (const half*)&bits); }
OVERLOADED uchar pack_bytes(float v, float white) { return v > 0.0f ? (int)(fmin(v * white, 255.0f) + 0.5f) : 0; }
OVERLOADED float unpack_bytes(uchar element, float white) { return OVER_WHITE(fma, (float)element, white); }
OVERLOADED ushort pack_words(float v, float white) { return v > 0.0f ? (int)(fmin(v * white, 65535.0f) + 0.5f) : 0; }
OVERLOADED float unpack_words(ushort element, float white) { return OVER_WHITE(fma, (float)element, white); }

// These define NAME_load and NAME_store, which take the address of a pixel's first channel, and the pitch in pixels.
#define DEFINE_INTERLEAVED(name, Type, Element)                                     \
    typedef Element name##_element;                                                 \
    enum { name##_elements = 1 };                                                   \
    INLINE Type name##_load(global const Element* at, int pitch) { return *at; }    \
    INLINE void name##_store(global Element* at, int pitch, Type v) { *at = v; }

// In a planar buffer, each row holds one channel after another. If it has no alpha, that is 1. NAME_rounded gives a
// pixel as it would be loaded again, so that a stage has the same result whether it is stored or fused.
#define DEFINE_PLANAR(name, Type, Element, channels, precision, white)                               \
    typedef Element name##_element;                                                                  \
    enum { name##_elements = channels };                                                             \
    INLINE Type name##_load(global const Element* at, int pitch) {                                   \
        return Type##_from_Data4((Data4)(unpack_##precision(at[0], white),                           \
                                         channels > 1 ? unpack_##precision(at[pitch], white) : 0,    \
                                         channels > 2 ? unpack_##precision(at[2 * pitch], white) : 0,  \
                                         channels > 3 ? unpack_##precision(at[3 * pitch], white) : 1)); \
    }                                                                                                \
    INLINE void name##_store(global Element* at, int pitch, Type pixel) {                            \
        const Data4 v = Data4_from_##Type(pixel);                                                    \
        at[0] = pack_##precision(v.x, white);                                                        \
        if (channels > 1) at[pitch] = pack_##precision(v.y, white);                                  \
        if (channels > 2) at[2 * pitch] = pack_##precision(v.z, white);                              \
        if (channels > 3) at[3 * pitch] = pack_##precision(v.w, white);                              \
    }                                                                                                \
    INLINE Type name##_rounded(Type pixel) {                                                         \
        const Data4 v = Data4_from_##Type(pixel);                                                    \
        return Type##_from_Data4((Data4)(ROUND_TRIP(precision, v.x, white), ROUND_TRIP(precision, v.y, white),  \
                                         ROUND_TRIP(precision, v.z, white), ROUND_TRIP(precision, v.w, white))); \
    }

// Integers in 8 or 16 bits are limited to 0..top.
#define DEFINE_NARROW_INTEGERS(name, Type, Element, top)                                           \
    typedef Element name##_element;                                                                \
    enum { name##_elements = 1 };                                                                  \
    INLINE Type name##_rounded(Type v) { return clamp(v, (Type)0, (Type)top); }                    \
    INLINE Type name##_load(global const Element* at, int pitch) { return *at; }                   \
    INLINE void name##_store(global Element* at, int pitch, Type v) { *at = name##_rounded(v); }

#define ROUND_TRIP(precision, v, white) unpack_##precision(pack_##precision(v, white), white)

// Gives the address of a pixel in a buffer for which one of the macros above has been used.
#define PIXEL_IN(name, buffer, pitch, x, y) ((buffer) + (ptrdiff_t)(y) * (pitch) * name##_elements + (x))
