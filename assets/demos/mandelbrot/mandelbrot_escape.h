// This header computes the escape times of ROWS pixels in a column. It is included twice: with Real as float for
// one column, and with Real as float16 for sixteen columns at once. NAMED gives each version's functions their own
// names, and Whole is the integer type that matches Real.
//
// The orbits are chaotic, so the two versions must round in exactly the same way. For that reason, wherever two
// products are added, a product of type Real is written first.

// Returns log2(v) to within 1e-7, for v of 1 or more. A CPU driver's log2() would cost as much as a hundred
// iterations.
INLINE Real NAMED(logarithm)(Real v) {
    const Whole twos = (AS_WHOLE(v) - as_int(M_SQRT1_2_F)) >> 23;
    const Real m = AS_REAL(AS_WHOLE(v) - (twos << 23));  // Now v = m * 2^twos, and m is near 1.
    const Real s = (m - 1.0f) / (m + 1.0f), q = s * s;
    return (AS_REAL(twos + as_int(0x1.8p23f)) - 0x1.8p23f) +
           2.0f * M_LOG2E_F * s * (1.0f + q * (1.0f / 3 + q * (1.0f / 5 + q * (1.0f / 7))));
}

// Tests whether c lies in the main cardioid or in the disc to its left. Such points are known to be in the set, and
// would otherwise run for the maximum number of iterations.
INLINE Whole NAMED(in_bulbs)(Real cx, Real cy) {
    const Real x = cx - 0.25f, q = x * x + cy * cy;
    return (q * (q + x) < 0.25f * cy * cy) | ((cx + 1.0f) * (cx + 1.0f) + cy * cy < 0.0625f);
}

INLINE void NAMED(escape_times)(Real* times, Real column, int row, global const float* series, int width, int height,
                                int iterations) {
    // The series is valid only for |u| up to about 1, so a picture more than twice as wide as it is high is cropped
    // at the top and the bottom.
    const float pitch = 1.0f / max((float)height, 0.5f * width);
    const float2 middle = vload2(C_MIDDLE, series), slope = vload2(C_SLOPE, series), notes = vload2(NOTES, series);
    const Real ux = (column + 0.5f - 0.5f * width) * pitch;

    // `size` is |z|² after `count` passes of the main loop. Both stop changing once `size` passes FAR.
    Real x[ROWS], y[ROWS], cx[ROWS], cy[ROWS], size[ROWS], count[ROWS];
    EACH_ROW {
        const float uy = (0.5f * height - 0.5f - (row + r)) * pitch;
        cx[r] = middle.x + (slope.x * ux - slope.y * uy);
        cy[r] = middle.y + (slope.y * ux + slope.x * uy);
        x[r] = y[r] = size[r] = count[r] = 0.0f;
#pragma unroll
        for (int k = TERMS - 1; k >= 0; --k) {
            const Real real = x[r] * ux + (series[2 * (SERIES + k)] - y[r] * uy);
            y[r] = y[r] * ux + (series[2 * (SERIES + k) + 1] + x[r] * uy);
            x[r] = real;
        }
        if (notes.y != 0.0f) size[r] = NAMED(in_bulbs)(cx[r], cy[r]) ? (Real)FAR : (Real)0.0f;
    }

    // While |z|² is below FAR, three more iterations cannot overflow, so we test only once in three. After a pixel
    // has escaped, its z may overflow, but that value is never used.
    for (int done = 0; done < iterations; done += 3) {
        Real least = FAR;
        EACH_ROW least = size[r] < least ? size[r] : least;
        if (!ANY(least < FAR)) break;
        EACH_ROW {
#pragma unroll
            for (int i = 0; i < 3; ++i) {
                const Real real = x[r] * x[r] + (cx[r] - y[r] * y[r]);
                y[r] = (x[r] + x[r]) * y[r] + cy[r];
                x[r] = real;
            }
            count[r] = size[r] < FAR ? count[r] + 1.0f : count[r];
            size[r] = size[r] < FAR ? x[r] * x[r] + y[r] * y[r] : size[r];
        }
    }

    // When |z| is large, each iteration doubles log |z|. So log log |z| tells how long ago |z|² passed FAR.
    EACH_ROW {
        const Real since = NAMED(logarithm)(NAMED(logarithm)(size[r]) * (1.0f / LOG2_FAR));
        times[r] = size[r] > FAR ? notes.x + (3.0f * count[r] - since) : (Real)INSIDE;
    }
}

#undef Real
#undef Whole
#undef AS_REAL
#undef AS_WHOLE
#undef ANY
#undef ROWS
#undef NAMED
