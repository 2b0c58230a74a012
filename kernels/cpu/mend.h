// This header is the slow path of `cubic` on a CPU, for outputs next to missing or translucent pixels. It computes
// sixteen outputs of a row, at any ratio. It filters sixteen source columns vertically at once, and then adds each
// column to all sixteen outputs.
#pragma once
#include "job.h"
#include "simd.h"
typedef float16 Lane;
#include <gaps.h>

// Reads one channel of the sixteen pixels from column `first` on, and repeats the edge pixels beyond the picture.
INLINE Sample samples_in(global const float* row, int first, int width, int channels, int channel) {
    if (channels == 1 && first >= 0 && first + 16 <= width)
        return sample_of(*(global const LooseFloat16*)(row + first), 1.0f);
    const int16 pixels = clamp(first + LANES, 0, width - 1) * channels;
    const float16 alpha = channel < channels - 1 ? (float16)GATHER((row + 3), pixels) : (float16)(1.0f);
    return sample_of((float16)GATHER((row + channel), pixels), alpha);
}

INLINE Sample filtered_columns(Resampling job, int first, Taps down, int channels, int channel) {
    Tally tally = {0.0f};
    for (int j = 0; j < down.count; ++j) {
        const int y = down.first + j;
        global const float* row = job.in + (long)clamp(y, 0, job.in_height - 1) * job.in_pitch * channels;
        add_sample(&tally, samples_in(row, first, job.in_width, channels, channel), (float)(down.offset + j * down.step),
                   y >= 0 && y < job.in_height, down, job.a);
    }
    return result_of(&tally, down, job.a);
}

// Resamples one channel of vector v of row y. `channels` is 1 or 4. The function is not inlined, so that it does
// not take registers from the fast loops that call it.
__attribute__((noinline)) void resample_with_gaps(Resampling job, int v, int y, int channels, int channel,
                                                  float16* out) {
    const int16 x = clamp(job.left + 16 * v + LANES, 0, job.width - 1);
    const Taps head = taps(x.s0, job.in_width, job.width), tail = taps(x.sf, job.in_width, job.width);
    const Taps down = taps(clamp(y, 0, job.height - 1), job.in_height, job.height);
    const int16 offsets = head.offset - (x - x.s0) * (2 * job.in_width);
    const int end = tail.first + tail.count;
    Tally tally = {0.0f};
    for (int first = head.first; first < end; first += 16) {
        const Sample columns = filtered_columns(job, first, down, channels, channel);
        for (int i = 0; i < min(16, end - first); ++i) {
            const Sample column = {((const float*)&columns.value)[i], ((const float*)&columns.share)[i],
                                   ((const float*)&columns.present)[i]};
            // Skipping missing columns makes a large hole cheap.
            if (column.share.s0 == 0.0f && column.present.s0 == 0.0f) continue;
            add_sample(&tally, column, CONVERTED(offsets + (first + i - head.first) * head.step, float16),
                       first + i >= 0 && first + i < job.in_width, head, job.a);
        }
    }
    *out = value_or_gap(result_of(&tally, head, job.a));
}

// Replaces the NaNs in `plain`, which is the fast path's result for vector v of row y of a one-channel picture.
INLINE float16 mended(float16 plain, Resampling job, int v, int y) {
    float16 careful;
    resample_with_gaps(job, v, y, 1, 0, &careful);
    return plain == plain ? plain : careful;
}
