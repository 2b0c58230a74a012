// These are the conversions and the layouts of ../storage.h, for sixteen pixels at once.
#pragma once
#include "../storage.h"
#include "common.h"
#include "scattered.h"

#define ZEROS ((float16)(0.0f))

// Floats from 2^23 on are whole already, and adding that number rounds any smaller one.
INLINE float16 whole_lanes(float16 v) {
    const float16 shift = v < 0.0f ? (float16)(-0x1p23f) : (float16)(0x1p23f);
    return fabs(v) < 0x1p23f ? v + shift - shift : v == v ? v : ZEROS;
}

INLINE float16 float16_from_int16(int16 n) { return CONVERTED(n, float16); }
INLINE float16 float16_from_uint16(uint16 n) { return CONVERTED(n, float16); }
INLINE int16 int16_from_float16(float16 v) {
    return v >= 0x1p31f ? INT_MAX : CONVERTED(whole_lanes(fabs(v) < 0x1p31f ? v : v < 0.0f ? -0x1p31f : ZEROS), int16);
}
INLINE uint16 uint16_from_float16(float16 v) {
    return v >= 0x1p32f ? UINT_MAX : CONVERTED(whole_lanes((v > 0.0f) & (v < 0x1p32f) ? v : ZEROS), uint16);
}
INLINE int16 int16_from_uint16(uint16 n) { return as_int16(n) < 0 ? INT_MAX : as_int16(n); }
INLINE uint16 uint16_from_int16(int16 n) { return as_uint16(n < 0 ? 0 : n); }

INLINE Data4x16 Data4x16_from_float16(float16 v) { return (Data4x16){v, ZEROS, ZEROS, ZEROS}; }
INLINE Data4x16 Data4x16_from_int16(int16 n) { return Data4x16_from_float16(float16_from_int16(n)); }
INLINE Data4x16 Data4x16_from_uint16(uint16 n) { return Data4x16_from_float16(float16_from_uint16(n)); }
INLINE Data4x16 Data4x16_from_float2x16(float2x16 v) { return (Data4x16){v.x, v.y, ZEROS, ZEROS}; }
INLINE Data4x16 Data4x16_from_float3x16(float3x16 v) { return (Data4x16){v.x, v.y, v.z, ZEROS}; }
INLINE Data4x16 Data4x16_from_float4x16(float4x16 v) { return v; }
INLINE Data4x16 Data4x16_from_Data4x16(Data4x16 v) { return v; }
INLINE float16 float16_from_Data4x16(Data4x16 v) { return v.x; }
INLINE int16 int16_from_Data4x16(Data4x16 v) { return int16_from_float16(v.x); }
INLINE uint16 uint16_from_Data4x16(Data4x16 v) { return uint16_from_float16(v.x); }
INLINE float2x16 float2x16_from_Data4x16(Data4x16 v) { return (float2x16){v.x, v.y}; }
INLINE float3x16 float3x16_from_Data4x16(Data4x16 v) { return (float3x16){v.x, v.y, v.z}; }
INLINE float4x16 float4x16_from_Data4x16(Data4x16 v) { return v; }
OVERLOADED Data4x16 in_all_channels(float16 v) { return (Data4x16){v, v, v, v}; }
OVERLOADED float4x16 as_opaque(Data4x16 v) { return (float4x16){v.x, v.y, v.z, (float16)(1.0f)}; }

OVERLOADED float16 pack_full(float16 v, float white) { return v; }
OVERLOADED float16 unpack_full(float16 elements, float white) { return elements; }

// A half has 5 bits of exponent and 10 of fraction. Below 2^-14, its steps are 2^-24, which is also the step of the
// floats from 0.5 to 1. So adding 0.5 rounds such a number, and leaves it in the low bits.
OVERLOADED ushort16 pack_halves(float16 v, float white) {
    const int16 size = as_int16(v) & 0x7fffffff, sign = as_int16(v) >> 16 & 0x8000;
    const int16 small = as_int16(as_float16(size) + 0.5f) - as_int(0.5f);
    const int16 usual = (size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    const int16 large = size > as_int(INFINITY) ? 0x7e00 : 0x7c00;
    return CONVERTED(sign | (size < as_int(0x1p-14f) ? small : size < as_int(0x1p16f) ? usual : large), ushort16);
}

OVERLOADED float16 unpack_halves(ushort16 elements, float white) {
    const int16 bits = CONVERTED(elements, int16), size = bits & 0x7fff;
    const int16 small = as_int16(CONVERTED(size, float16) * 0x1p-24f);
    const int16 usual = (size << 13) + (size < 0x7c00 ? 112 << 23 : 224 << 23);
    return as_float16((size < 0x400 ? small : usual) | (bits & 0x8000) << 16);
}

INLINE int16 level_lanes(float16 v, float white, float top) {
    v = v > 0.0f ? v * white : ZEROS;
    return CONVERTED((v < top ? v : top) + 0.5f, int16);
}
OVERLOADED uchar16 pack_bytes(float16 v, float white) { return CONVERTED(level_lanes(v, white, 255.0f), uchar16); }
OVERLOADED ushort16 pack_words(float16 v, float white) { return CONVERTED(level_lanes(v, white, 65535.0f), ushort16); }
OVERLOADED float16 unpack_bytes(uchar16 elements, float white) { return OVER_WHITE(lanes_fma, CONVERTED(CONVERTED(elements, int16), float16), white); }
OVERLOADED float16 unpack_words(ushort16 elements, float white) { return OVER_WHITE(lanes_fma, CONVERTED(CONVERTED(elements, int16), float16), white); }

#define DEFINE_NARROW_ELEMENTS(Element)                                                                                  \
    typedef Element##16 Loose_##Element __attribute__((aligned(sizeof(Element))));                                       \
    OVERLOADED Element##16 load_lanes(global const Element* from) { return *(global const Loose_##Element*)from; }       \
    OVERLOADED void store_lanes(global Element* to, Element##16 v, bool streams) { *(global Loose_##Element*)to = v; }   \
    OVERLOADED Element##16 gather_lanes(global const Element* pixels, int16 index, int count) {                          \
        return (Element##16)(SIXTEEN(AT_INDEX));                                                                         \
    }
DEFINE_NARROW_ELEMENTS(uchar)
DEFINE_NARROW_ELEMENTS(ushort)

#define DEFINE_INTERLEAVED_IN_LANES(name, Type, Element)                                            \
    INLINE Type name##_load_lanes(global const Element* at, int pitch) { return load_lanes(at); }   \
    INLINE void name##_store_lanes(global Element* at, int pitch, Type v, bool streams) { store_lanes(at, v, streams); } \
    INLINE Type name##_gather_lanes(global const Element* all, int16 index, int count, int pitch) { \
        return gather_lanes(all, index, count);                                                     \
    }

#define DEFINE_NARROW_INTEGERS_IN_LANES(name, Type, Element, top)                                                \
    INLINE Type name##_rounded_lanes(Type v) { return v > top ? top : v > 0 ? v : 0; }                           \
    INLINE Type name##_load_lanes(global const Element* at, int pitch) { return CONVERTED(load_lanes(at), Type); } \
    INLINE void name##_store_lanes(global Element* at, int pitch, Type v, bool streams) {                        \
        store_lanes(at, CONVERTED(name##_rounded_lanes(v), Element##16), streams);                               \
    }                                                                                                            \
    INLINE Type name##_gather_lanes(global const Element* all, int16 index, int count, int pitch) {              \
        return CONVERTED(gather_lanes(all, index, count), Type);                                                 \
    }

#define FROM_PLANES(Type, channels, precision, white, plane)                                        \
    Type##_from_Data4x16((Data4x16){unpack_##precision(plane(0), white),                            \
                                    channels > 1 ? unpack_##precision(plane(1), white) : ZEROS,     \
                                    channels > 2 ? unpack_##precision(plane(2), white) : ZEROS,     \
                                    channels > 3 ? unpack_##precision(plane(3), white) : (float16)(1.0f)})
#define LOADED_PLANE(n) load_lanes(at + n * pitch)
#define GATHERED_PLANE(n) gather_lanes(all + n * pitch, index, count - 3 * pitch)

#define DEFINE_PLANAR_IN_LANES(name, Type, Element, channels, precision, white)                     \
    INLINE Type name##_load_lanes(global const Element* at, int pitch) {                            \
        return FROM_PLANES(Type, channels, precision, white, LOADED_PLANE);                         \
    }                                                                                               \
    INLINE Type name##_gather_lanes(global const Element* all, int16 index, int count, int pitch) { \
        return FROM_PLANES(Type, channels, precision, white, GATHERED_PLANE);                       \
    }                                                                                               \
    INLINE void name##_store_lanes(global Element* at, int pitch, Type pixels, bool streams) {      \
        const Data4x16 v = Data4x16_from_##Type(pixels);                                            \
        store_lanes(at, pack_##precision(v.x, white), streams);                                     \
        if (channels > 1) store_lanes(at + pitch, pack_##precision(v.y, white), streams);           \
        if (channels > 2) store_lanes(at + 2 * pitch, pack_##precision(v.z, white), streams);       \
        if (channels > 3) store_lanes(at + 3 * pitch, pack_##precision(v.w, white), streams);       \
    }                                                                                               \
    INLINE Type name##_rounded_lanes(Type pixels) {                                                 \
        const Data4x16 v = Data4x16_from_##Type(pixels);                                            \
        return Type##_from_Data4x16((Data4x16){ROUND_TRIP(precision, v.x, white), ROUND_TRIP(precision, v.y, white),  \
                                               ROUND_TRIP(precision, v.z, white), ROUND_TRIP(precision, v.w, white)}); \
    }
