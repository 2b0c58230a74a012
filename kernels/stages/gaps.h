// These functions apply Keys' cubic along one axis to samples that may be missing (NaN) or translucent. They are
// slow, so kernels first compute ordinary weighted sums, and use these only where the sums met such a sample.
// Kernels must filter down the columns first, and then across. docs/library.md gives the rules, under "Missing
// values".
//
// Before including this file, define the type Lane as float, or as a vector of floats to handle several pixels at
// once.
#pragma once
#include <keys.h>

// Rounding can leave the resampled alpha of opaque pixels this far from 1.
#define NEARLY_OPAQUE 1e-4f

// Given the result of the ordinary sums, returns whether every sample in them was present and opaque.
INLINE bool is_whole(float4 premultiplied) {
    return !isnan(premultiplied.x + premultiplied.y + premultiplied.z) && fabs(premultiplied.w - 1.0f) < NEARLY_OPAQUE;
}

// Returns whether a pixel must be recomputed. A fully transparent result need not be, as its colour is not seen.
INLINE bool needs_mending(float4 premultiplied) {
    return !is_whole(premultiplied) && !(premultiplied.w < 1e-6f);
}

// A Sample is one channel of a pixel, or of a column that has already been filtered.
typedef struct {
    Lane value;
    // This multiplies the sample's filter weight. For a pixel it is the alpha, or 0 if the pixel is missing. For a
    // column it is the sum of the column's weights.
    Lane share;
    Lane present;  // This is 1, or 0 if the sample is missing.
} Sample;

INLINE Sample sample_of(Lane value, Lane alpha) {
    const Lane weighted = value * alpha;
    const Sample sample = {value, weighted == weighted ? alpha : 0.0f, weighted == weighted || alpha == 0.0f ? 1.0f : 0.0f};
    return sample;
}

// Sums holds the running weighted sums for one output. All fields must start at zero.
typedef struct {
    // This is the first value that had any weight. For precision, the sums are of differences from it.
    Lane level;
    // These are the sum of the weighted values, and the sum of the weights.
    Lane sum, total;
    // These are the same two sums, but with the absolute value of each weight.
    Lane soft_sum, soft_total;
} Sums;

INLINE void add_term(Sums* s, Lane value, Lane weight) {
    s->level = s->soft_total == 0.0f ? LEVEL_OF(value) : s->level;
    const Lane term = weight != 0.0f ? weight * (value - s->level) : 0.0f;
    s->sum += term;
    s->total += weight;
    s->soft_sum += weight < 0.0f ? -term : term;
    s->soft_total += fabs(weight);
}

// Returns the weighted mean. With samples missing, the remaining positive and negative weights can nearly cancel,
// and dividing by their total would overshoot without limit. So when the total is smaller than a complete filter's
// can ever be, the result fades towards the mean that uses absolute weights.
INLINE Lane mean_of_terms(const Sums* s, float a) {
    const Lane per_soft = 1.0f / s->soft_total, soft = s->soft_sum * per_soft, per_least = (1.0f - a) * per_soft;
    const Lane trust = s->total * per_least;
    const Lane rest = fabs(trust) < 1.0f ? soft + (s->sum - s->total * soft) * per_least * trust : s->sum / s->total;
    return s->soft_total > 0.0f ? s->level + rest : 0.0f;
}

// A Tally holds the sums for one output, and what is needed to decide whether that output is missing. All fields
// must start at zero.
typedef struct {
    Sums sums;
    // This is 2 if the nearest sample is present, or else 1 if any sample within the output pixel is, or else 0.
    Lane claim;
    // These are the number of present samples within one output pixel of the centre, and the sum of their offsets.
    Lane count, offsets;
} Tally;

// Tests whether an offset from the centre lies within a span. The span includes its end, but not its start.
#define IS_WITHIN(offset, span) (2.0f * (offset) > -(span) && 2.0f * (offset) <= (span))

// Adds one sample to a tally. `offset` is the sample's distance from the output's centre, in the units of `taps`.
// `inside` is false for a sample beyond the picture, which only repeats the edge.
INLINE void add_sample(Tally* t, Sample sample, Lane offset, bool inside, Taps taps, float a) {
    const float unit = taps.unit, step = taps.step;
    const Lane distance = fabs(offset), d = distance * (1.0f / unit);
    const Lane weight = distance < unit ? KEYS_NEAR(d, a) : distance > unit && distance < 2 * unit ? KEYS_FAR(d, a) : 0.0f;
    add_term(&t->sums, sample.value, weight * sample.share);

    const Lane near = distance < unit ? sample.present * (inside ? 1.0f : 0.0f) : 0.0f;
    const Lane claim = IS_WITHIN(offset, step) ? 2.0f * near : IS_WITHIN(offset, unit) ? near : 0.0f;
    t->claim = claim > t->claim ? claim : t->claim;
    t->count += near;
    t->offsets += near * offset;
}

// Finishes an output. It is present if its nearest sample is. Otherwise it must contain a present sample, and the
// mean position of the present samples nearby must lie within it. If that position lies in a neighbouring output,
// the samples are just the edge of something that the neighbour shows. With this rule a hole keeps its size, while
// a thin line or a lone sample still appears in the output that contains it.
INLINE Sample result_of(const Tally* t, Taps taps, float a) {
    const Lane centred = IS_WITHIN(t->offsets, t->count * (float)taps.unit) ? 1.0f : 0.0f;
    const Sample result = {mean_of_terms(&t->sums, a), t->sums.total, t->claim + centred >= 2.0f ? 1.0f : 0.0f};
    return result;
}

INLINE Lane value_or_gap(Sample sample) {
    return sample.present > 0.0f ? sample.value : NAN;
}
