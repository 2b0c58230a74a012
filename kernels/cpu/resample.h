// This header produces the rows of `cubic`. It uses enlarge.h if neither side shrinks, and shrink.h otherwise.
#pragma once
#include "enlarge.h"
#include "job.h"
#include "shrink.h"

// A Resampler holds the state of whichever method is in use.
typedef union {
    Enlarger enlarger;
    Shrinker shrinker;
} Resampler;

INLINE bool enlarges(Resampling job) {
    return job.width >= job.in_width && job.height >= job.in_height;
}

INLINE void begin_resampling(Resampler* r, Resampling job) {
    if (enlarges(job))
        begin_enlarging(&r->enlarger, job.in_width, job.width, job.left, job.vectors, job.a);
    else
        begin_shrinking(&r->shrinker, job.in_width, job.width, job.left, job.vectors);
}

// Returns output row y. Rows must be requested from the top down, and a row beyond an edge repeats that edge. Every
// output that reads a missing value is NaN, and must be recomputed with mend.h.
INLINE Blend resampled_row(Resampler* r, Resampling job, int y) {
    if (enlarges(job))
        return enlarged_row(&r->enlarger, job.in, job.in_pitch, job.in_height, job.height,
                            taps_are_near(job.in_width, job.width), job.vectors, job.a, y);
    const int row = shrink_to(&r->shrinker, job.in, job.in_pitch, job.in_width, job.in_height, job.height,
                              job.vectors, job.a, clamp(y, 0, job.height - 1));
    const float16 *level = r->shrinker.levels[row], *rest = r->shrinker.rests[row];
    const Blend whole = {level, {rest, rest, rest, rest}, SHARES_OF_ONE};
    return whole;
}
