// The fluid's kernels share these definitions. The unit of length is the height of the tank, and y points down.
#pragma once

// `scene` is a small table with a column for each jet, followed by a column for each disc. The pointer controls the
// last jet and the last disc.
#define JETS 7
#define DISCS 4
#define COLUMNS (JETS + DISCS)
#define PLACE 0   // This row holds (x, y, radius, how firmly it holds the fluid).
#define MOTION 1  // This row holds (x velocity, y velocity, the fraction of dye that a step replaces, 0).
#define DYE 2     // This row holds (red, green, blue, heat).

// `pressure` is the impulse that is applied at the end of a step. This multiple of it is also applied at the start,
// before the fluid is carried along. Without that, a vortex would lose speed on every turn.
#define EARLY_IMPULSE 0.8f

// Gives the weights of samples -1, 0, 1 and 2 in Lagrange's cubic interpolation at t, which runs from 0 to 1.
// Unlike Catmull-Rom, this cubic damps the ripples that a thousand small shifts would leave behind an edge.
#define CUBIC(t)                                                                                     \
    {t * (t - 1.0f) * (t - 2.0f) * (-1.0f / 6), (t * t - 1.0f) * (t - 2.0f) * 0.5f,                  \
     t * (t + 1.0f) * (t - 2.0f) * -0.5f, t * (t * t - 1.0f) * (1.0f / 6)}

// Clamps v to low..high, and turns NaN into `low`. It works on scalars and vectors, and as a macro it is always
// inlined.
#define WITHIN(v, low, high) ((v) > (low) ? ((v) < (high) ? (v) : (high)) : (low))

#define HELPER static inline __attribute__((always_inline))

// Returns floor(place), for places that are not far outside the grid. On PoCL it takes a quarter of the time that
// floor() does.
HELPER int cell_of(float place) {
    return (int)(place + 256.0f) - 256;
}

// Returns 1 at the centre of a jet, and falls smoothly to 0 at the jet's radius.
HELPER float bump(float dx, float dy, float radius) {
    const float rest = 1.0f - (dx * dx + dy * dy) * (1.0f / (radius * radius));
    return rest > 0.0f ? rest * rest : 0.0f;
}
