// These helpers move between the levels of a pyramid, with the filter of Burt and Adelson (1983). Pixel (x, y) of a
// level lies on pixel (2x, 2y) of the level before it. Colour is not weighted by alpha here.
#pragma once

// Returns a weighted mean of the 5 by 5 pixels that lie under pixel (x, y) of the next smaller level.
INLINE Pixel reduced_at(Image finer, int x, int y) {
    Pixel sum = 0.0f;
    for (int row = -2; row <= 2; ++row) {
        const int u = 2 * x, v = 2 * y + row;
        const Pixel across = at(finer, u - 2, v) + at(finer, u + 2, v) + 6.0f * at(finer, u, v) +
                             4.0f * (at(finer, u - 1, v) + at(finer, u + 1, v));
        sum += (row == 0 ? 6.0f : row == 1 || row == -1 ? 4.0f : 1.0f) * across;
    }
    return sum * (1.0f / 256);
}

// The weights are 1 6 1 on a pixel of the smaller level, and 0 4 4 between two.
#define RETURN_EXPANDED(Type, read)                                                                         \
    const float before = x & 1 ? 0.0f : 1.0f, middle = x & 1 ? 4.0f : 6.0f, after = x & 1 ? 4.0f : 1.0f;    \
    const int u = x >> 1, v = y >> 1;                                                                       \
    Type sum = 0.0f;                                                                                        \
    for (int row = (y & 1) - 1; row <= 1; ++row) {                                                          \
        const Type across = before * read(coarser, u - 1, v + row) + middle * read(coarser, u, v + row) +   \
                            after * read(coarser, u + 1, v + row);                                          \
        sum += (y & 1 ? 4.0f : row == 0 ? 6.0f : 1.0f) * across;                                            \
    }                                                                                                       \
    return sum * (1.0f / 64)

// These interpolate the next smaller level at pixel (x, y) of this one, as at(), value_at() and numbers_at() read it.
INLINE Pixel expanded_at(Image coarser, int x, int y) { RETURN_EXPANDED(Pixel, at); }
INLINE float expanded_value_at(Image coarser, int x, int y) { RETURN_EXPANDED(float, value_at); }
INLINE Data4 expanded_numbers_at(Image coarser, int x, int y) { RETURN_EXPANDED(Data4, numbers_at); }
