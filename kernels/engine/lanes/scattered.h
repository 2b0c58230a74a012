// These helpers load and store at a place of its own for each lane. A lane that is off never uses its place.
#pragma once
#include "lanes.h"

#define SIXTEEN(each) \
    each(0), each(1), each(2), each(3), each(4), each(5), each(6), each(7), each(8), each(9), each(a), each(b), each(c), each(d), each(e), each(f)

// Gives the lanes that are off the value of a lane that is on.
INLINE int16 lanes_from_those_on(int16 values, Mask on) {
    if (!any_lane(~on)) return values;
    const int16 kept = on ? values : INT_MIN;
    const int8 eight = kept.lo > kept.hi ? kept.lo : kept.hi;
    const int4 four = eight.lo > eight.hi ? eight.lo : eight.hi;
    const int2 two = four.lo > four.hi ? four.lo : four.hi;
    return on ? values : two.x > two.y ? two.x : two.y;
}

// `offsets` are in bytes. Lanes that are off load what another lane loads, which is quicker than skipping them.
#define AT_OFFSET(lane) *(Pointer)(bytes + offsets.s##lane)
#define DEFINE_GATHER(name, space, type)                                       \
    INLINE type##16 name(space const void* first, int16 offsets, Mask on) {    \
        typedef space const type* Pointer;                                     \
        space const char* bytes = (space const char*)first;                    \
        offsets = lanes_from_those_on(offsets, on);                            \
        return (type##16)(SIXTEEN(AT_OFFSET));                                 \
    }

#ifdef LANES_AVX512
#define DEFINE_WORD_GATHER(name, space, type)                                                                 \
    INLINE type##16 name(space const void* first, int16 offsets, Mask on) {                                   \
        return as_##type##16(__builtin_ia32_gathersiv16sf((float16)(0.0f), (const void*)(size_t)first, offsets, \
                                                          __builtin_ia32_cvtd2mask512(on), 1));               \
    }
#else
#define DEFINE_WORD_GATHER DEFINE_GATHER
#endif

#define DEFINE_SCATTER(name, type)                                                     \
    INLINE void name(void* first, int16 offsets, Mask on, type##16 values) {           \
        for (int i = 0; i < 16; ++i)                                                   \
            if (((int*)&on)[i]) *(type*)((char*)first + ((int*)&offsets)[i]) = ((type*)&values)[i]; \
    }

// These load the pixel at an index for each lane, from a buffer of `count` pixels. Neighbours often read close
// together, as when a picture is scaled or warped a little. Then whole vectors are loaded and reordered instead.
#define AT_INDEX(lane) pixels[index.s##lane]

INLINE float16 gather_words(global const float* pixels, int16 index, int count) {
    const int first = index.s0;
    const int16 near = index - first;
    if (first <= count - 32 && !any_lane(as_uint16(near) > 31u))
        return near < 16 ? reordered(load_lanes(pixels + first), near & 15) : reordered(load_lanes(pixels + first + 16), near & 15);
#ifdef LANES_AVX512
    return __builtin_ia32_gathersiv16sf((float16)(0.0f), (const void*)(size_t)pixels, index, 0xffff, 4);
#else
    return (float16)(SIXTEEN(AT_INDEX));
#endif
}

OVERLOADED float16 gather_lanes(global const float* pixels, int16 index, int count) { return gather_words(pixels, index, count); }
OVERLOADED Rgba8x16 gather_lanes(global const Rgba8* pixels, int16 index, int count) {
    return as_uint16(gather_words((global const float*)pixels, index, count));
}
OVERLOADED int16 gather_lanes(global const int* pixels, int16 index, int count) {
    return as_int16(gather_words((global const float*)pixels, index, count));
}

OVERLOADED float4x16 gather_lanes(global const float4* pixels, int16 index, int count) {
    if (!any_lane(index != index.s0 + EACH_LANE)) return load_lanes(pixels + index.s0);
    return transposed((float16)(AT_INDEX(0), AT_INDEX(4), AT_INDEX(8), AT_INDEX(c)), (float16)(AT_INDEX(1), AT_INDEX(5), AT_INDEX(9), AT_INDEX(d)),
                      (float16)(AT_INDEX(2), AT_INDEX(6), AT_INDEX(a), AT_INDEX(e)), (float16)(AT_INDEX(3), AT_INDEX(7), AT_INDEX(b), AT_INDEX(f)));
}
