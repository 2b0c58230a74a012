// These maths helpers work on each component separately. The file is included once for each type. Before that,
// define Real as the type, AS_BITS as the cast to its integer type, and AS_REAL as the cast back.

// Clamps v to 0..1. NaN becomes 0.
OVERLOADED Real saturate(Real v) {
    v = v > 0.0f ? v : 0.0f;
    return v < 1.0f ? v : 1.0f;
}

// Returns sin(2 pi turns) to within 2e-5. Unlike the built-in functions, sine(), exponential() and power()
// vectorise on CPU drivers.
OVERLOADED Real sine(Real turns) {
    const Real t = turns - floor(turns + 0.5f);
    const Real u = t * t;
    return t * (0.25f - u) * (25.132286f + u * (-64.799154f + u * (66.319292f + u * -32.879438f)));
}

// Returns exp(v) to within one part in a million. It splits v into n log(2) + r, where n is a whole number, and
// multiplies 2^n by the Taylor series of exp(r).
OVERLOADED Real exponential(Real v) {
    const Real rounded = v * M_LOG2E_F + ROUNDER, n = rounded - ROUNDER;
    // log(2) is split into two parts, so that the product of n and the first part is exact.
    const Real r = v - n * 0.693359375f + n * 2.12194440e-4f;
    const Real tail = 1.0f / 6 + r * (1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720)));
    const Real result = (1.0f + r * (1.0f + r * (0.5f + r * tail))) * AS_REAL((AS_BITS(rounded) + 127) << 23);
    return v < -87.0f ? 0.0f : v > 88.0f ? INFINITY : result;
}

// Returns pow(v, exponent) for a finite v above 0. It returns 0 if v is 0 or negative, and NaN if v is NaN.
OVERLOADED Real power(Real v, float exponent) {
    // Split v into m * 2^n, where m is within a factor of sqrt(2) of 1.
    const Real rounded = AS_REAL(((AS_BITS(v) - as_int(M_SQRT1_2_F)) >> 23) + as_int(ROUNDER));
    const Real m = AS_REAL(AS_BITS(v) - (AS_BITS(rounded) << 23));
    const Real s = (m - 1.0f) / (m + 1.0f), u = s * s;
    const Real logarithm = (rounded - ROUNDER) * M_LN2_F + s * (2.0f + u * (2.0f / 3 + u * (0.4f + u * (2.0f / 7))));
    return v > 0.0f ? exponential(exponent * logarithm) : v <= 0.0f ? 0.0f : v;
}

// These return the lesser or the greater value, or NaN if either is NaN. What min() and max() do with NaN depends
// on the driver.
OVERLOADED Real lesser(Real a, Real b) { return a != a ? a : a < b ? a : b; }
OVERLOADED Real greater(Real a, Real b) { return a != a ? a : a > b ? a : b; }

#undef Real
#undef AS_BITS
#undef AS_REAL
