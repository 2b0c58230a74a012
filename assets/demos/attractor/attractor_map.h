// These functions move one particle, or sixteen at once. The file is included once for each case. Before that,
// define Real and Whole as the float and the unsigned integer type, and AS_REAL and AS_WHOLE as the casts between
// them.

// Returns sin(2 pi turns) to within 3e-4, in eight operations.
OVERLOAD Real wave(Real turns) {
    const Real t = turns - ((turns + WHOLE_MAKER) - WHOLE_MAKER), u = t * t;
    return t * (6.2786355f + u * (-41.093730f + u * (77.930350f + u * -56.086394f)));
}

// Rounds to the nearest whole number. v must lie between -0.5 and a few million.
OVERLOAD Whole nearest(Real v) { return AS_WHOLE(v + WHOLE_MAKER) - as_uint(WHOLE_MAKER); }

// Returns the fractional part of n * stride / 2^32, minus 0.5.
OVERLOAD Real spread(Whole n, uint stride) { return AS_REAL(n * stride >> 9 | as_uint(1.0f)) - 1.5f; }

// Gives the starting position of particle n, from Martin Roberts's R2 sequence. The strides are 2^32 divided by the
// plastic number and by its square. The sequence covers the square more evenly than random numbers do, so the
// picture is less grainy.
OVERLOAD void release(Whole n, Real* x, Real* y) {
    *x = 2.0f * spread(n, 3242174889u);
    *y = 2.0f * spread(n, 2447445413u);
}

OVERLOAD void hop(Map map, Real* x, Real* y) {
    const Real u = *x, v = *y;
    *x = map.weight.x * wave(map.pace.x * v + map.phase.x) + map.weight.y * wave(map.pace.y * u + map.phase.y);
    *y = map.weight.z * wave(map.pace.z * u + map.phase.z) + map.weight.w * wave(map.pace.w * v + map.phase.w);
}

// Makes the last hop. Returns the index of the pixel that the particle lands on, and sets `addend` to the amount to
// add to that pixel.
OVERLOAD Whole land(Map map, Whole n, Real x, Real y, int width, int height, Whole* addend) {
    // The hue depends on where the particle came from, so that overlapping sheets have different colours. It has
    // only eight levels, so the rounding is dithered to hide the steps.
    const Real hue = 0.5f + 0.499f * wave(0.27f * x + 0.17f * y);
    *addend = 1u + (nearest(TOP_HUE * hue + spread(n, 2654435769u)) << COUNT_BITS);
    hop(map, &x, &y);
    const Whole column = nearest(0.5f * FILL * width * x + 0.5f * (width - 1));
    return nearest(0.5f * FILL * height * y + 0.5f * (height - 1)) * (uint)width + column;
}

#undef Real
#undef Whole
#undef AS_REAL
#undef AS_WHOLE
