// Helpers that treat each component alike. This is included once for each type, with Real defined as it,
// and AS_BITS and AS_REAL as the casts to its integers and back.

// 0..1, with NaN as 0.
OVERLOADED Real saturate(Real v) {
    v = v > 0.0f ? v : 0.0f;
    return v < 1.0f ? v : 1.0f;
}

// sin(2 pi turns) to within 2e-5. Unlike sin(), it vectorises on CPU drivers, as do the next two.
OVERLOADED Real sine(Real turns) {
    const Real t = turns - floor(turns + 0.5f);
    const Real u = t * t;
    return t * (0.25f - u) * (25.132286f + u * (-64.799154f + u * (66.319292f + u * -32.879438f)));
}

// exp(v) to within a part in a million: 2^n for the nearest n, times a series for the rest.
OVERLOADED Real exponential(Real v) {
    const Real rounded = v * M_LOG2E_F + ROUNDER, n = rounded - ROUNDER;
    const Real r = v - n * 0.693359375f + n * 2.12194440e-4f;  // log(2) in two parts, the first exact
    const Real tail = 1.0f / 6 + r * (1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720)));
    const Real result = (1.0f + r * (1.0f + r * (0.5f + r * tail))) * AS_REAL((AS_BITS(rounded) + 127) << 23);
    return v < -87.0f ? 0.0f : v > 88.0f ? INFINITY : result;
}

// pow(v, exponent) for a finite v above 0, and 0 for the rest but NaN.
OVERLOADED Real power(Real v, float exponent) {
    // v = m * 2^n, with m within a factor of sqrt(2) of 1.
    const Real rounded = AS_REAL(((AS_BITS(v) - as_int(M_SQRT1_2_F)) >> 23) + as_int(ROUNDER));
    const Real m = AS_REAL(AS_BITS(v) - (AS_BITS(rounded) << 23));
    const Real s = (m - 1.0f) / (m + 1.0f), u = s * s;
    const Real logarithm = (rounded - ROUNDER) * M_LN2_F + s * (2.0f + u * (2.0f / 3 + u * (0.4f + u * (2.0f / 7))));
    return v > 0.0f ? exponential(exponent * logarithm) : v <= 0.0f ? 0.0f : v;
}

// The lesser and the greater, or NaN if either is. min() and max() leave that to the driver.
OVERLOADED Real lesser(Real a, Real b) { return a != a ? a : a < b ? a : b; }
OVERLOADED Real greater(Real a, Real b) { return a != a ? a : a > b ? a : b; }

#undef Real
#undef AS_BITS
#undef AS_REAL
