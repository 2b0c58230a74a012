// This kernel makes deep zooms possible with K. I. Martin's series approximation.
//
// Beyond a zoom of about 10,000, floats cannot tell the values of c in neighbouring pixels apart. But iterating
// pulls neighbours apart, and until it has done so, z is a smooth function of the position u in the picture. So the
// kernel iterates a polynomial in u, once for all pixels, for as long as TERMS terms describe z accurately. By
// then, neighbours differ by far more than a float's rounding error, and `escape` can continue in ordinary floats.
// A deep view therefore costs no more than a shallow one.

//@ format = 1
//@ about = "Chooses the view, and does the iterations that all its pixels can share"
//@ size = [30, 1]
//@ work_size = [1, 1]
//@ clear = false
#include "mandelbrot.h"

// Only the polynomial's constant term needs extra precision. A Long is the sum of two floats, which gives 48 bits
// (Dekker's arithmetic). That arithmetic recovers rounding errors, so the compiler must not fuse operations by
// itself.
#pragma OPENCL FP_CONTRACT OFF
typedef float2 Long;

static Long long_sum(Long a, Long b) {
    const float sum = a.x + b.x, from_b = sum - a.x;
    const float rest = (a.x - (sum - from_b)) + (b.x - from_b) + (a.y + b.y), high = sum + rest;
    return (Long)(high, rest - (high - sum));
}

static Long long_product(Long a, Long b) {
    const float high = a.x * b.x;
    return (Long)(high, fma(a.x, b.x, -high) + (a.x * b.y + a.y * b.x));
}

static float2 times(float2 a, float2 b) {
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

static float size_of(float2 a) {
    return fabs(a.x) + fabs(a.y);
}

// These points lie on the edge of the set, and each is stored as two Longs. They were chosen to show detail at
// every depth, and to avoid large areas inside the set, which are slow to compute.
#define PLACES 6
constant float4 places[PLACES] = {
    (float4)(-0.77780205f, -1.8430943e-09f, 0.13408244f, -1.8307357e-09f),  // seahorses
    (float4)(-0.5528614f, -2.1045155e-08f, 0.63008654f, -4.8918842e-09f),  // stars
    (float4)(0.33032453f, -1.9086175e-09f, 0.041014615f, -4.55026e-10f),  // elephants
    (float4)(-1.7697881f, -2.9604754e-09f, 0.004520272f, 7.02888e-11f),  // needle
    (float4)(0.38437328f, 4.371944e-10f, 0.3812069f, 1.4725031e-09f),  // curls
    (float4)(-0.100068994f, -3.4772962e-09f, 0.9282268f, -2.6233524e-08f),  // lightning
};

#define WHOLE_SET (float2)(-0.65f, 0.0f)
#define WHOLE_HEIGHT 2.6f
#define MOST_SHARED 4000
#define INWARD 0.75f  // This fraction of a trip is spent zooming in.

// Rises from 0 to 1 and falls back to 0 as `phase` goes from 0 to 1. The speed is constant, except that it eases in
// and out at the ends.
static float there_and_back(float phase) {
    const float t = phase < INWARD ? phase / INWARD : (1.0f - phase) / (1.0f - INWARD), ease = 0.04f;
    const float part = t < ease ? 0.5f * t * t / ease : t - 0.5f * ease, over = fmax(t - (1.0f - ease), 0.0f);
    return (part - 0.5f * over * over / ease) / (1.0f - ease);
}

// Iterates z, which is a polynomial in u, for as long as it is accurate to a small fraction of a pixel. Returns the
// number of iterations.
static int iterate_series(float2* z, Long cx, Long cy, float2 c_slope) {
    Long x = 0.0f, y = 0.0f;
    int done = 0;
    for (; done < MOST_SHARED; ++done) {
        float2 next[TERMS];
        float spread = 0.0f;
#pragma unroll
        for (int k = 1; k < TERMS; ++k) {
            float2 sum = k == 1 ? c_slope : k % 2 ? (float2)(0.0f) : times(z[k / 2], z[k / 2]);
#pragma unroll
            for (int i = 0; 2 * i < k; ++i) sum += 2.0f * times(z[i], z[k - i]);
            // Tiny terms are set to 0, because their products would be denormal, which is slow.
            next[k] = select(sum, (float2)(0.0f), fabs(sum) < 1e-18f);
            spread += size_of(sum);
        }
        // The size of the last two terms is an estimate of the error from the terms that were dropped.
        if (size_of(next[TERMS - 1]) + size_of(next[TERMS - 2]) > 2e-4f * spread) break;
        if (spread + size_of(z[0]) > 4.0f) break;

        const Long xy = long_product(x, y);
        x = long_sum(long_sum(long_product(x, x), -long_product(y, y)), cx);
        y = long_sum(2.0f * xy, cy);
        z[0] = (float2)(x.x, y.x);
        for (int k = 1; k < TERMS; ++k) z[k] = next[k];
    }
    return done;
}

kernel void series(global const float* clock, int clock_width, int clock_height, global float* out,
                   // = tour [tour, seahorses, stars, elephants, needle, curls, lightning, still] Where to zoom
                   int place,
                   float depth,     // = 11 [1, 12] How far to zoom, in powers of ten
                   float spin,      // = 0.06 [-0.5, 0.5] Turns for each power of ten
                   float2 centre,   // = (-0.65, 0) [-3, 3] The middle of the still view
                   float span,      // = 2.6 [1e-12, 8] The height of the still view
                   int shortcuts,   // = on Off leaves the textbook loop, which breaks into blocks when deep
                   float2 pointer,  // = @pointer
                   int button       // = @button
) {
    const bool still = place > PLACES;
    const int trip = (int)clock[1];
    const float4 goal = still ? (float4)(centre.x, 0.0f, centre.y, 0.0f) : places[place ? place - 1 : trip % PLACES];
    const float tens = still ? 0.0f : depth * there_and_back(clock[0]), shrunk = exp10(-tens);

    // The target point slides to the middle of the picture as the zoom begins.
    const float2 aside = still ? (float2)(0.0f) : (WHOLE_SET - goal.xz) * shrunk * shrunk;
    const Long cx = long_sum(goal.xy, (Long)(aside.x, 0.0f)), cy = long_sum(goal.zw, (Long)(aside.y, 0.0f));
    const float half_turns = 2.0f * spin * tens;
    float2 c_middle = (float2)(cx.x, cy.x);
    float2 c_slope = (still ? span : WHOLE_HEIGHT * shrunk) * (float2)(cospi(half_turns), sinpi(half_turns));

    float2 z[TERMS], notes = 0.0f;
    for (int k = 0; k < TERMS; ++k) z[k] = 0.0f;
    if (button) {
        // In a Julia set, all pixels share one c, and each pixel starts from a different z.
        c_middle = WHOLE_SET + (pointer - 0.5f) * (float2)(2.8f, -2.2f);
        c_slope = 0.0f;
        z[1].x = 2.4f;
    } else if (shortcuts) {
        notes = (float2)(iterate_series(z, cx, cy, c_slope), 1.0f);
    }
    vstore2(c_middle, C_MIDDLE, out);
    vstore2(c_slope, C_SLOPE, out);
    vstore2(notes, NOTES, out);
    for (int k = 0; k < TERMS; ++k) vstore2(z[k], SERIES + k, out);
}
