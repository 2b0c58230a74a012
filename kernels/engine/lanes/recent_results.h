// A call such as exp(-d * d / spread) has the same argument in every lane, and the next sixteen pixels make the same
// calls again. So each work-item keeps the recent results of such calls in a small hash table.
#pragma once
#include "lanes.h"

#define RECENT_RESULT_BITS 9

typedef struct {
    ulong arguments;
    int function;  // This is 0 until the entry is used.
    float result;
} RecentResult;

INLINE void forget_results(RecentResult* recent) {
    for (int i = 0; i < 1 << RECENT_RESULT_BITS; ++i) recent[i].function = 0;
}

// Defines a function of `a` and `b` that returns the first lane of `call`. `number` tells the functions apart.
#define DEFINE_REMEMBERED(name, number, call)                                                                  \
    NOT_INLINED float name##_anew(float a, float b) { return (call).s0; }                                      \
    INLINE float name(RecentResult* recent, float a, float b) {                                                \
        const ulong arguments = (ulong)as_uint(b) << 32 | as_uint(a);                                          \
        RecentResult* entry = recent + ((arguments * 0x9e3779b97f4a7c15ul >> (64 - RECENT_RESULT_BITS)) ^ number); \
        if (__builtin_expect(entry->function != number || entry->arguments != arguments, 0))                   \
            *entry = (RecentResult){arguments, number, name##_anew(a, b)};                                     \
        return entry->result;                                                                                  \
    }
