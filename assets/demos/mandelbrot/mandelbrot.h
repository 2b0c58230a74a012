// This header describes the table that the stage `series` passes to `escape`. The table is a row of complex
// numbers, each of two floats, so the size of `series` must be 2 * (SERIES + TERMS).
//
// A position in the picture is written as the complex number u, which is 0 in the middle and i/2 at the top.
#pragma once

#define TERMS 12

enum {
    // A pixel's value of c is C_MIDDLE + C_SLOPE u.
    C_MIDDLE,
    C_SLOPE,
    // The first float is the number of iterations already done. The second is 1 if `escape` may skip any c that
    // lies in one of the set's two largest bulbs.
    NOTES,
    // After those iterations, z is the sum of SERIES[k] u^k, for k from 0 to TERMS - 1.
    SERIES
};
