// These say which pixel stands in for one beyond the edge of a picture, along one axis.
#pragma once
#include "pixels.h"

INLINE int nearest(int n, int size) { return clamp(n, 0, size - 1); }

OVERLOADED bool is_within(int n, int size) { return (uint)n < (uint)size; }

OVERLOADED int wrapped(int n, int size) {
    if (is_within(n, size)) return n;
    const int rest = n % size;
    return rest < 0 ? rest + size : rest;
}

// The edge pixel appears twice, as in SciPy's mode "reflect".
OVERLOADED int mirrored(int n, int size) {
    if (is_within(n, size)) return n;
    const int place = wrapped(n, 2 * size);
    return place < size ? place : 2 * size - 1 - place;
}
