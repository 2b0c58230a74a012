// This header has the path tracer's geometry and random numbers. Like pathtrace_path.h, it is included twice: with
// Real as float for one ray, and with Real as float16 for sixteen. Whole and Bits are the matching signed and
// unsigned integer types.

// A Vec is a point, a direction or a colour, for each ray.
typedef struct {
    Real x, y, z;
} Vec;

OVERLOADED Real inner(Vec a, Vec b) { return a.x * b.x + (a.y * b.y + a.z * b.z); }
OVERLOADED Vec scaled(Vec a, Real k) { return (Vec){a.x * k, a.y * k, a.z * k}; }
OVERLOADED Vec tinted(Vec a, Vec b) { return (Vec){a.x * b.x, a.y * b.y, a.z * b.z}; }
OVERLOADED Vec minus(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
OVERLOADED Vec along(Vec a, Vec b, Real k) { return (Vec){a.x + b.x * k, a.y + b.y * k, a.z + b.z * k}; }
OVERLOADED Vec either(Whole first, Vec a, Vec b) {
    return (Vec){first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
}
OVERLOADED Real at_least(Real v, Real least) { return v > least ? v : least; }
OVERLOADED Real at_most(Real v, Real most) { return v < most ? v : most; }
OVERLOADED Real root(Real v) { return v > 1e-12f ? v * inverse_root(v) : (Real)0.0f; }

// Normalises a vector. The effect of an error in a ray's length grows with the square of the distance, so the
// estimate is refined by a step of Newton's method.
OVERLOADED Vec unit(Vec a) {
    const Real square = inner(a, a) + 1e-20f, guess = inverse_root(square);
    return scaled(a, guess * (1.5f - 0.5f * square * (guess * guess)));
}

// These read a Vec from the scene table. TRIPLE reads three consecutive numbers, CENTRE_OF reads the centre of
// object k, and rows() reads three rows from a different column for each ray.
#define TRIPLE(place) ((Vec){(Real)scene[place], (Real)scene[place + 1], (Real)scene[place + 2]})
#define CENTRE_OF(k) ((Vec){(Real)scene[k], (Real)scene[THINGS + k], (Real)scene[2 * THINGS + k]})
OVERLOADED Vec rows(global const float* scene, int row, Whole thing) {
    return (Vec){entry(scene, row, thing), entry(scene, row + 1, thing), entry(scene, row + 2, thing)};
}

// Returns three random numbers from 0 to 1, for choice number `turn` on path number `index` of a pixel. Normally
// they are independent of all others. If `even` is set, the first EVEN_TURNS choices instead start at a random
// value and advance by an irrational step with each path, which leaves fewer gaps.
OVERLOADED Vec draw(Bits pixel, uint index, int turn, bool even) {
    const bool stepped = even && turn < EVEN_TURNS;
    Bits bits = pixel + turn * 0x632be5abu + (stepped ? 0 : scrambled(index));
    bits = (bits ^ bits >> 16) * 0x7feb352du;  // This is the hash from scrambled().
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    const uint4 moved = stepped ? index * even_steps[turn] : (uint4)(0);
#define FRACTION(b) (AS_REAL((b) >> 9 | 0x3f800000u) - 1.0f)
    return (Vec){FRACTION(bits + moved.x), FRACTION(bits * 0x9e3779b1u + moved.y),
                 FRACTION(bits * 0x6c8e9cf5u + moved.z)};
}

// Returns a point on the unit circle, in x and y. If `share` is uniform from 0 to 1, the point is uniform too. It
// uses Taylor series for half the angle, and then doubles the angle.
OVERLOADED Vec on_circle(Real share) {
    const Real a = M_PI_F * (share - 0.5f), q = a * a;
    const Real s = a * (1.0f + q * (-1.0f / 6 + q * (1.0f / 120 + q * (-1.0f / 5040))));
    const Real c = 1.0f + q * (-0.5f + q * (1.0f / 24 + q * (-1.0f / 720 + q * (1.0f / 40320))));
    return (Vec){c * c - s * s, 2.0f * s * c, (Real)0.0f};
}

// A Chord is the part of a ray that lies inside a sphere. It runs from the distance middle - sqrt(half2) to
// middle + sqrt(half2).
typedef struct {
    Whole thing;
    Real middle, half2;
} Chord;

// Finds the nearest sphere that a ray crosses, among objects `first` to the last. The chord's middle must be closer
// than `limit`. If there is no such sphere, the result's `thing` is OTHER_WALLS.
//
// Spheres do not overlap, so their chords can be sorted by their middles, and the search needs no square roots. A
// ray that leaves a sphere has that chord's middle behind it, so it also needs no offset from the surface.
OVERLOADED Chord first_chord(global const float* scene, int first, Vec from, Vec way, Real limit) {
    Chord best = {(Whole)OTHER_WALLS, limit, (Real)0.0f};
    for (int k = first, last = (int)scene[LAST_BALL]; k <= last; ++k) {
        const Vec to = minus(CENTRE_OF(k), from);
        const float radius = scene[RADIUS * THINGS + k], radius2 = radius * radius;
        const Real middle = inner(to, way);
        const Real half2 = middle * middle + (radius2 - to.x * to.x - to.y * to.y - to.z * to.z);
        const Whole nearer = (half2 > 0.0f) & (middle > 0.0f) & (middle < best.middle);
        best = (Chord){nearer ? (Whole)k : best.thing, nearer ? middle : best.middle, nearer ? half2 : best.half2};
    }
    return best;
}

// A Hit describes where a ray meets a surface.
typedef struct {
    Whole thing, within;  // `within` is set if the ray hits the object from inside.
    Vec place, normal;    // The normal faces the ray.
} Hit;

// Finds the first surface that a ray hits. `last` is the object that the ray has just left.
OVERLOADED Hit first_hit(global const float* scene, Vec from, Vec way, Whole last) {
    const Real zero = 0.0f, one = 1.0f;
    const Whole down = way.y < -1e-4f;
    Real distance = down ? -from.y * inverse(way.y) : (Real)1e5f;
    Whole thing = down ? (Whole)LIGHT_TILE : (Whole)OTHER_WALLS;
    Vec normal = {zero, down ? one : -one, zero};
    if (scene[WALLS] != 0.0f) {
        distance = way.y > 1e-4f ? (ROOM_TOP - from.y) * inverse(way.y) : distance;
        const Real sx = way.x < 0.0f ? -one : one, sz = way.z < 0.0f ? -one : one;
        const Real side = (ROOM_SIDE - sx * from.x) * inverse(sx * way.x + 1e-9f);
        const Real depth = way.z < 0.0f ? (Real)-ROOM_BACK : (Real)ROOM_FRONT;
        const Real end = (depth - sz * from.z) * inverse(sz * way.z + 1e-9f);
        thing = side < distance ? (way.x < 0.0f ? (Whole)LEFT_WALL : (Whole)RIGHT_WALL) : thing;
        normal = either(side < distance, (Vec){-sx, zero, zero}, normal);
        distance = at_most(side, distance);
        thing = end < distance ? (Whole)OTHER_WALLS : thing;
        normal = either(end < distance, (Vec){zero, zero, -sz}, normal);
        distance = at_most(end, distance);
    }
    const Chord chord = first_chord(scene, LAMP, from, way, (Real)1e9f);
    const Whole ball = chord.thing >= LAMP, within = ball & (chord.thing == last);
    const Real outward = within ? -one : one;
    distance = ball ? chord.middle - outward * root(chord.half2) : at_most(distance, (Real)1e4f);
    const Vec place = along(from, way, distance);
    const Real per_radius = outward * inverse(at_least(entry(scene, RADIUS, chord.thing), (Real)1e-3f));
    normal = either(ball, scaled(minus(place, rows(scene, CENTRE, chord.thing)), per_radius), normal);

    // This picks the floor tile. Adding 1.5 × 2^23 leaves the nearest whole number in a float's low bits.
    const Whole tile = (AS_WHOLE(0.5f * (place.x + place.z) + 0x1.8p23f) ^
                        AS_WHOLE(0.5f * (place.x - place.z) + 0x1.8p23f)) & 1;
    return (Hit){ball ? chord.thing : thing == LIGHT_TILE ? tile : thing, within, place, normal};
}
