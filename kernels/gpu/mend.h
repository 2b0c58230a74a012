// This header is the slow path of `cubic` on a GPU, for enlarging next to missing values. A kernel uses it only
// after the fast path in resample.h has finished the tile, and the Spots for both axes are kept in local memory. It
// therefore needs no more registers than the fast path does.
#pragma once
#include "resample.h"
typedef float Lane;
#include <gaps.h>

// A Grid is the one-channel source picture.
typedef struct {
    global const float* values;
    int width, height, pitch;
} Grid;

INLINE float sample_at(Grid in, int x, int y) {
    return in.values[clamp(y, 0, in.height - 1) * in.pitch + clamp(x, 0, in.width - 1)];
}

// Returns the offset of a tap (0 to 3) from the nearest sample.
INLINE int step_to(local const Spot* spot, int tap) {
    return tap - (spot->past < 0.0f ? 2 : 1);
}

// Returns a tap's weight. The near case avoids KEYS_NEAR(d, a), because AMD's compiler would then keep a + 2 and
// a + 3 in registers throughout the fast path.
INLINE float weight_of(local const Spot* spot, int tap, float a) {
    const float d = fabs(step_to(spot, tap) - spot->past);
    return d < 1 ? KEYS_NEAR(d, 0) + a * d * d * (d - 1) : KEYS_FAR(d, a);
}

// Resamples one output and leaves out missing samples. The result is missing only if the nearest sample is.
INLINE float mended(Grid in, local const Spot* across, local const Spot* down, float a) {
    if (isnan(sample_at(in, across->nearest, down->nearest))) return NAN;
    Sums sums = {0.0f};
    ROLLED for (int i = 0; i < 4; ++i) {
        Sums column = {0.0f};
        ROLLED for (int j = 0; j < 4; ++j) {
            const float value = sample_at(in, across->nearest + step_to(across, i), down->nearest + step_to(down, j));
            add_term(&column, value, value == value ? weight_of(down, j, a) : 0.0f);
        }
        add_term(&sums, mean_of_terms(&column, a), weight_of(across, i, a) * column.total);
    }
    return mean_of_terms(&sums, a);
}
