// This header implements `colormap` for 32 values at a time. With AVX-512, a table of 256 colours fits in twelve
// registers, and six permutes replace 32 loads.
#pragma once
#include "simd.h"
#include <table.h>

// A Palette is a colour table together with the mapping from values to its entries.
typedef struct {
    global const Rgba8* entries;
    int size;
    float low, scale;
#ifdef AVX512
    short32 red_green[8];  // Word i holds the red and green of entry i.
    short32 blues[4];      // Word i holds the blues of entries i and i + 128.
#endif
} Palette;

// Colours holds the results for 32 values, as two vectors.
typedef struct {
    uint16 first, second;
} Colours;

// Returns whether colours_from_registers() can be used. Kernels test this once, outside their loops.
INLINE bool fits_registers(int size) {
#ifdef AVX512
    return size == 256;
#else
    return false;
#endif
}

INLINE void begin_palette(Palette* p, global const Rgba8* entries, int size, float low, float high) {
    p->entries = entries;
    p->size = size;
    p->low = low;
    p->scale = table_scale(size, low, high);
#ifdef AVX512
    if (!fits_registers(size)) return;
    global const uint16* table = (global const uint16*)entries;
    for (int v = 0; v < 16; ++v) ((ushort16*)p->red_green)[v] = convert_ushort16(table[v] & 0xffffu);
    for (int v = 0; v < 8; ++v)
        ((ushort16*)p->blues)[v] = convert_ushort16((table[v] >> 16 & 0xffu) | (table[v + 8] >> 8 & 0xff00u));
#endif
}

// Returns the index of each value's table entry. NaN gets entry 0.
INLINE uint16 entry_of(const Palette* p, float16 values) {
    const float16 place = (values - p->low) * p->scale, last = p->size - 1;
    const float16 positive = place > 0.0f ? place : 0.0f;
    return as_uint16(convert_int16(positive < last ? positive : last));
}

INLINE uint16 colours_from_memory(const Palette* p, float16 values) {
    const uint16 entry = entry_of(p, values);
    return (uint16)GATHER(p->entries, entry);
}

// Replaces a row of table indices by their colours. When the row is in the cache, loading the indices from memory
// in pairs is faster than extracting them from vectors. `volatile` stops the compiler from turning the loads back
// into extractions.
INLINE void look_up(const Palette* p, uint16* row, int vectors) {
    for (int v = 0; v < vectors; ++v) {
        volatile uint* colours = (volatile uint*)(row + v);
#pragma unroll
        for (int i = 0; i < 16; i += 2) {
            const ulong pair = *(volatile ulong*)(colours + i);
            colours[i] = p->entries[(uint)pair];
            colours[i + 1] = p->entries[pair >> 32];
        }
    }
}

#ifdef AVX512
// Returns the index of each value's table entry, without clamping at 0. Values below the table, and NaN, can give a
// negative index.
INLINE int16 signed_entry_of(const Palette* p, float16 values) {
    const float16 place = (values - p->low) * p->scale, last = p->size - 1;
    return __builtin_ia32_cvttps2dq512_mask(last < place ? last : place, (int16)0, 0xffff, 4);
}

#define PERMUTE(table, index) __builtin_ia32_vpermi2varhi512((table)[0], index, (table)[1])
#define CHOOSE __builtin_ia32_selectw_512

// INTERLEAVE alternates the 16-bit words of two vectors. It takes four words from each group of eight, starting at
// word `from`.
#define PAIRS(i) (i), (i) + 32, (i) + 1, (i) + 33, (i) + 2, (i) + 34, (i) + 3, (i) + 35
#define INTERLEAVE(a, b, from) \
    as_uint16(__builtin_shufflevector(a, b, PAIRS(from), PAIRS(from + 8), PAIRS(from + 16), PAIRS(from + 24)))

INLINE Colours colours_from_registers(const Palette* p, float16 first, float16 second) {
    // The pack instruction clamps negative indices to 0. It also reorders the lanes, and INTERLEAVE undoes that.
    const short32 entry = __builtin_ia32_packusdw512(signed_entry_of(p, first), signed_entry_of(p, second));
    const uint odd_quarter = __builtin_ia32_cvtw2mask512(entry << 9);
    const uint upper_half = __builtin_ia32_cvtw2mask512(entry << 8);

    const short32 red_green =
        CHOOSE(upper_half, CHOOSE(odd_quarter, PERMUTE(p->red_green + 6, entry), PERMUTE(p->red_green + 4, entry)),
               CHOOSE(odd_quarter, PERMUTE(p->red_green + 2, entry), PERMUTE(p->red_green, entry)));
    const short32 blues = CHOOSE(odd_quarter, PERMUTE(p->blues + 2, entry), PERMUTE(p->blues, entry));
    const short32 blue_alpha = CHOOSE(upper_half, blues >> 8, blues) | (short)0xff00;

    const Colours colours = {INTERLEAVE(red_green, blue_alpha, 0), INTERLEAVE(red_green, blue_alpha, 4)};
    return colours;
}
#endif

// Looks up 32 values. Every result is opaque, even for NaN, so use without_missing() to make those transparent.
INLINE Colours colours_of(const Palette* p, bool from_registers, float16 first, float16 second) {
#ifdef AVX512
    if (from_registers) return colours_from_registers(p, first, second);
#endif
    const Colours colours = {colours_from_memory(p, first), colours_from_memory(p, second)};
    return colours;
}

INLINE uint16 without_missing(uint16 colours, float16 values) {
    return colours & as_uint16(values == values);
}
