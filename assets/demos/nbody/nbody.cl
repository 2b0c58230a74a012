// These stages create two galaxies and move their bodies. nbody_pull.cl computes the gravity between the bodies.

//@ format = 1
#include "nbody.h"

// The galaxies are this far apart when an encounter begins.
#define APART 5.5f
// An encounter takes this long to fade in, and to fade out.
#define FADE 1.5f
// The bulge is a Plummer sphere with this scale radius.
#define BULGE_RADIUS 0.13f
// The disc is a Kuzmin disc with this scale radius.
#define DISC_RADIUS 0.64f
// Both models extend to infinity, so only these inner fractions of their masses are used.
#define BULGE_KEPT 0.85f
#define DISC_KEPT 0.6f

typedef struct {
    float miss, ratio;
    float2 tilt;
    float variety, stars, halo, softening;
} Setting;

// Tilts a vector away from the z axis by `lean`, and then rotates it about that axis by `turn`. Both are in
// radians.
static float3 tilted(float3 v, float lean, float turn) {
    v = (float3)(v.x, v.y * cos(lean) - v.z * sin(lean), v.y * sin(lean) + v.z * cos(lean));
    return (float3)(v.x * cos(turn) - v.y * sin(turn), v.x * sin(turn) + v.y * cos(turn), v.z);
}

static float draw(uint* bits) { return uniform(*bits = scrambled(*bits)); }

// Returns the squared speed of a circular orbit of radius r. The same formula holds in a Plummer sphere and in the
// plane of a Kuzmin disc.
static float circling(float mass, float scale, float r) { return mass * r * r * pow(r * r + scale * scale, -1.5f); }

// Returns the position (row 0) or the velocity (row 1) of a star on a nearly circular orbit, in a galaxy of mass 1.
// `rank` is the fraction of the galaxy's stars that come before this one, counting from the bulge outwards.
static float3 star(int row, float rank, uint bits, Setting s) {
    const bool in_bulge = rank < BULGE_SHARE;
    const float within = in_bulge ? BULGE_KEPT * rank / BULGE_SHARE
                                  : DISC_KEPT * (rank - BULGE_SHARE) / (1.0f - BULGE_SHARE);
    const float r = in_bulge ? BULGE_RADIUS * rsqrt(pow(within, -2.0f / 3) - 1.0f)
                             : DISC_RADIUS * sqrt(within * (2.0f - within)) / (1.0f - within);
    const float speed = sqrt(circling(1.0f - s.stars, hypot(s.halo * sqrt(1.0f - s.stars), s.softening), r) +
                             circling(s.stars * BULGE_SHARE / BULGE_KEPT, hypot(BULGE_RADIUS, s.softening), r) +
                             circling(s.stars * (1.0f - BULGE_SHARE) / DISC_KEPT, DISC_RADIUS + s.softening, r));
    // The disc is thin, and its stars bunch into two trailing arms. Orbits in the bulge are tilted in all
    // directions.
    float angle = 2.0f * M_PI_F * draw(&bits);
    angle += 0.45f * sin(2.0f * angle) - 2.6f * log(r + 0.15f);
    const float lean = in_bulge ? acos(1.0f - 2.0f * draw(&bits)) : 0.08f * draw(&bits);
    const float turn = 2.0f * M_PI_F * draw(&bits), stray = 0.12f * (draw(&bits) - 0.5f);
    const float3 outward = (float3)(cos(angle - turn), sin(angle - turn), 0.0f);
    const float3 onward = (float3)(-outward.y, outward.x, 0.0f) + stray * outward;
    return tilted(row ? speed * onward : r * outward, lean, turn);
}

// Returns one pixel of the state at the start of an encounter. The galaxies begin at the far end of an elliptical
// orbit about the origin.
static float4 beginning(int body, int row, int count, uint seed, float age, Setting s) {
    const int galaxy = body % 2, members = (count - 1 - galaxy) / 2;
    const float mass = galaxy ? s.ratio : 1.0f, lever = (galaxy ? 1.0f : -s.ratio) / (1.0f + s.ratio);
    const float speed = sqrt(2.0f * (1.0f + s.ratio) * s.miss / (APART * (APART + s.miss)));
    const float3 whole = lever * (row ? (float3)(0.0f, speed, 0.0f) : (float3)(APART, 0.0f, 0.0f));
    if (body < HALOS) return (float4)(whole, row ? age : members ? mass * (1.0f - s.stars) : mass);

    // A galaxy's size is proportional to the square root of its mass, as its halo's is. Its speeds are therefore
    // proportional to the fourth root.
    const float size = sqrt(mass);
    s.softening /= size;
    const float3 own = (row ? sqrt(size) : size) * star(row, rank_of(body, count), random_bits(1, seed, body), s);
    uint bits = random_bits(2, seed, galaxy);
    const float lean = radians(galaxy ? s.tilt.y : s.tilt.x) + s.variety * (draw(&bits) - 0.5f);
    const float turn = M_PI_2_F + 2.0f * M_PI_F * s.variety * (draw(&bits) - 0.5f);
    return (float4)(whole + tilted(own, lean, turn), row ? age : mass * s.stars / members);
}

stage float4 galaxies(int x, int y, int width,
                      int count,       // = 4096 [2, 65536] Bodies. Each pulls on all the others
                      float miss,      // = 0.6 [0, 5.5] How near the galaxies would pass, if they were points
                      float ratio,     // = 1 [0.1, 1] The second galaxy's mass, over the first's
                      float2 tilt,     // = (10, 35) [0, 180] Degrees that each disc leans from their orbit
                      float variety,   // = 1 [0, 1] How much chance changes the discs' leaning in each encounter
                      float stars,     // = 0.33 [0.01, 0.6] The share of the mass that is in stars
                      float halo,      // = 0.7 [0, 2] The radius of a galaxy's dark matter
                      float softening  // = 0.1 [0.001, 0.5] The distance within which a star's gravity fades
) {
    const Setting setting = {miss, ratio, tilt, variety, stars, halo, softening};
    return beginning(x, y, width, 0, FADE, setting);
}

// Each step uses the leapfrog method: move for half the step, change the velocity by the gravity there, and move
// for the other half. This stage does the first move, and `advance` does the rest. The method is of second order
// and symplectic, so the energy oscillates but does not drift. It needs the gravity only once in a step.
stage float4 midway(Image bodies, int x,
                    float speed,  // = 1.2 [0, 4] Units of time a second. A disc turns in about seven
                    float dt      // = @dt
) {
    const float4 body = colour_at(bodies, x, 0);
    return (float4)(body.xyz + 0.5f * speed * dt * colour_at(bodies, x, 1).xyz, body.w);
}

// The camera follows the halos' centre of mass and circles it slowly. It pulls back as the tails spread, and then
// closes in again.
stage float4 camera(Image bodies, int x,
                    float lifetime,   // = 38 [10, 1000] Units of time until the next encounter begins
                    float elevation,  // = 55 [0, 90] Degrees above the plane of the orbit
                    float azimuth,    // = 0 [-180, 180] Degrees round it
                    float zoom        // = 1 [0.25, 4] Larger shows less
) {
    const float4 a = colour_at(bodies, 0, 0), b = colour_at(bodies, 1, 0);
    const float age = colour_at(bodies, 0, 1).w;
    const float lean = radians(90.0f - elevation), turn = radians(azimuth) + 0.02f * age;
    const float height = (4.9f + 1.6f * smoothstep(11.0f, 20.0f, age) - 1.5f * smoothstep(24.0f, 40.0f, age)) / zoom;
    const float brightness = smoothstep(0.0f, FADE, fmin(age, lifetime - age));
    if (x == 0) return (float4)(tilted((float3)(1.0f, 0.0f, 0.0f), lean, turn), height);
    if (x == 1) return (float4)(tilted((float3)(0.0f, -1.0f, 0.0f), lean, turn), brightness);
    return (float4)(mix(a.xyz, b.xyz, b.w / (a.w + b.w)), 0.0f);
}

stage float4 advance(Image bodies, Image halfway, Image pull, Image view, int x, int y, int width, uint frame,
                     float2 pointer,  // = @pointer
                     int button,      // = @button
                     float aspect,    // = @aspect
                     float dt,        // = @dt
                     float speed, float lifetime, float miss, float ratio, float2 tilt, float variety, float stars,
                     float halo, float softening) {
    const float4 body = colour_at(halfway, x, 0), before = colour_at(bodies, x, 1);
    const Setting setting = {miss, ratio, tilt, variety, stars, halo, softening};
    if (before.w >= lifetime) return beginning(x, y, width, frame, 0.0f, setting);

    float3 acceleration = colour_at(pull, x, 0).xyz;
    if (button) {
        // The pointer acts as a softened mass, placed at the same depth as each body. The right button makes it
        // repel.
        const float4 right = colour_at(view, 0, 0), down = colour_at(view, 1, 0);
        const float2 hand = (pointer - 0.5f) * (float2)(aspect, 1.0f);
        const float2 d = right.w * (hand - seen_at(body.xyz, right, down, colour_at(view, 2, 0)));
        const float inverse = rsqrt(dot(d, d) + 0.3f), mass = button == 1 ? 0.8f : -0.5f;
        acceleration += mass * inverse * inverse * inverse * (d.x * right.xyz + d.y * down.xyz);
    }
    const float span = speed * dt;
    const float3 velocity = before.xyz + span * acceleration;
    return y ? (float4)(velocity, before.w + span) : (float4)(body.xyz + 0.5f * span * velocity, body.w);
}
