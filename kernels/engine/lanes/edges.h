// These are the rules of ../edges.h for sixteen places at once.
#pragma once
#include "../edges.h"
#include "lanes.h"

OVERLOADED Mask is_within(int16 n, int size) { return as_uint16(n) < (uint)size; }

OVERLOADED int16 wrapped(int16 n, int size) {
    const int16 near = n < 0 ? n + size : n >= size ? n - size : n;
    if (!any_lane(~is_within(near, size))) return near;
    const int16 rest = lanes_modulo(n, (int16)(size));
    return rest < 0 ? rest + size : rest;
}

OVERLOADED int16 mirrored(int16 n, int size) {
    const int16 place = wrapped(n, 2 * size);
    return place < size ? place : 2 * size - 1 - place;
}

// Returns where to read sixteen pixels of a row, so that they include the least of those places.
INLINE int first_of_window(int16 places, int width) {
    const int8 eight = places.lo < places.hi ? places.lo : places.hi;
    const int4 four = eight.lo < eight.hi ? eight.lo : eight.hi;
    return max(0, min(min(min(four.x, four.y), min(four.z, four.w)), width - 16));
}

// These return `a` in the lanes that are on, and `b` in the others.
OVERLOADED float16 chosen(Mask on, float16 a, float16 b) { return on ? a : b; }
OVERLOADED int16 chosen(Mask on, int16 a, int16 b) { return on ? a : b; }
OVERLOADED uint16 chosen(Mask on, uint16 a, uint16 b) { return on ? a : b; }
OVERLOADED float2x16 chosen(Mask on, float2x16 a, float2x16 b) { return (float2x16){on ? a.x : b.x, on ? a.y : b.y}; }
OVERLOADED float3x16 chosen(Mask on, float3x16 a, float3x16 b) {
    return (float3x16){on ? a.x : b.x, on ? a.y : b.y, on ? a.z : b.z};
}
OVERLOADED float4x16 chosen(Mask on, float4x16 a, float4x16 b) {
    return (float4x16){on ? a.x : b.x, on ? a.y : b.y, on ? a.z : b.z, on ? a.w : b.w};
}

INLINE Data4x16 in_all_lanes(Data4 v) { return (Data4x16){(float16)(v.x), (float16)(v.y), (float16)(v.z), (float16)(v.w)}; }
