// These stages compute the depth of the water, which forms the walls and the lens, and the force that makes waves.

//@ format = 1
//@ about = "What stands in the ripple tank, and what shakes it"
#include <random.h>
#include "waves.h"

stage float calm(int x, int y,
                 int rows  // = 288 [96, 2160] Cells down the picture
) {
    return 0.0f;
}

// Starts the wave makers' phase, which is measured in turns. The phase is a state, so that it does not jump when
// the wavelength changes.
stage float no_turns(int x, int y) {
    return 0.0f;
}

stage float turn(Image phase,
                 float speed,       // = 0.2 [0.05, 0.26] In deep water, in heights of the picture a second
                 float wavelength,  // = 0.06 [0.03, 0.2] In heights of the picture
                 float dt           // = @dt
) {
    const float turns = value_at(phase, 0, 0) + dt * speed / wavelength;
    return turns - floor(turns);
}

// Approximates the signed distance outside a circle. It is accurate near the circle's edge.
float outside(float dx, float dy, float radius) {
    return (dx * dx + dy * dy) * (0.5f / radius) - 0.5f * radius;
}

enum { OPEN, SLITS, LENS, POSTS };
#define BARRIER 0.38f  // The barrier stands this fraction of the picture's width to the left of the centre.

// Computes the water's depth. Each shape is described by a signed distance, so that its edge can be smoothed over
// one cell.
stage float depth(Image water, int x, int y, int width, int height,
                  int obstacle,      // = slits [none, slits, lens, posts] What stands in the tank
                  int slits,         // = 2 [1, 9] Gaps in the barrier
                  float spacing,     // = 0.24 [0.05, 0.5] Between their centres
                  float slit_width,  // = 0.04 [0.01, 0.4]
                  float2 pointer,    // = @pointer
                  int button         // = @button
) {
    const Tank tank = tank_of(width, height);
    const float px = tank_x(tank, x), py = tank_y(tank, y), aspect = tank_aspect(tank);
    float wall = 1.0f, shallows = 1.0f;
    // This position is measured in slits, from the first slit.
    const float place = py * (1.0f / spacing) + 0.5f * (slits - 1);
    const float gap = 0.5f * slit_width - spacing * fabs(place - clamp((int)(place + 0.5f), 0, slits - 1));
    if (obstacle == SLITS) {
        const float side = fabs(px + BARRIER * aspect) - 0.009f;
        wall = gap > side ? gap : side;
    } else if (obstacle == LENS) {
        shallows = outside(fabs(px + 0.2f * aspect) + 0.47f, py, 0.62f);
    } else if (obstacle == POSTS) {
        wall = outside(fabs(px) - 0.33f * aspect, py - (px < 0.0f ? 0.26f : -0.26f), 0.06f);
    }
    const float held = outside(px - (pointer.x - 0.5f) * aspect, py - (pointer.y - 0.5f), 0.06f);
    if (button == 2 && held < wall) wall = held;
    // The lens has a depth of 0.49, so waves cross it at 0.7 of their usual speed.
    return saturate(0.5f + wall * tank.rows) * (0.49f + 0.51f * saturate(0.5f + shallows * 80.0f));
}

enum { NOTHING, BAR, DIPPERS, BOAT, RAIN };
#define MAKERS 9        // The pointer controls the last maker.
#define DROP_STEPS 192  // Each maker releases a raindrop once in this many steps.
#define LAP_STEPS 1200

// Writes a column for each wave maker: its x and y, its force, and 1 for a point or 0 for a bar. A bar makes waves
// with a height of about 1. The makers start gently, because a sudden start would leave ripples as fine as the
// grid.
stage float4 makers(Image water, Image phase, int x, uint frame, float speed, float wavelength,
                    int maker,       // = bar [none, bar, dippers, boat, rain] What makes the waves
                    float2 pointer,  // = @pointer
                    int button,      // = @button
                    float dt         // = @dt
) {
    const float aspect = tank_aspect(tank_of(water.width, water.height / 2));
    const float frequency = speed / wavelength, push = 4.0f * M_PI_F * M_PI_F * frequency * frequency;
    const float beat = push * smoothstep(0.0f, 2.0f, frame * dt * frequency) * sine(value_at(phase, 0, 0));
    const float lap = (float)(frame % LAP_STEPS) / LAP_STEPS;
    if (x == MAKERS - 1)
        return (float4)((pointer - 0.5f) * (float2)(aspect, 1.0f), button == 1 ? 4.0f * beat : 0.0f, 1.0f);
    if (maker == BAR && x == 0) return (float4)(-0.5f * aspect, 0.0f, 1.22f * beat, 0.0f);
    if (maker == BOAT && x == 0)
        return (float4)(0.2f * aspect * sine(lap), 0.12f * sine(2.0f * lap), 4.0f * beat, 1.0f);
    if (maker == DIPPERS && x < 5) {
        // The dippers lie on a ring that slowly grows and shrinks.
        const float radius = 0.2f + 0.05f * sine(lap);
        return (float4)(radius * sine(x / 5.0f), -radius * sine(x / 5.0f + 0.25f), 2.0f * beat, 1.0f);
    }
    if (maker == RAIN) {
        // Each drop bobs up and down a few times.
        const uint clock = frame + x * (DROP_STEPS / (MAKERS - 1)), bits = random_bits(x, clock / DROP_STEPS, 0);
        const float turns = clock % DROP_STEPS * dt * frequency;
        const float bob = 7.0f * push * saturate(turns) * saturate(1.0f - turns / 5.0f) * sine(turns);
        return (float4)((uniform(bits) - 0.5f) * aspect, uniform(scrambled(bits)) - 0.5f, bob, 1.0f);
    }
    return 0.0f;
}

// The makers apply a force to the water instead of setting its height, so returning waves pass through them.
stage float force(Image water, Image table, int x, int y, int width, int height, float wavelength) {
    const Tank tank = tank_of(width, height);
    const float scale = 1.0f / (0.35f * wavelength);
    float sum = 0.0f;
    for (int n = 0; n < MAKERS; ++n) {
        const float4 maker = colour_at(table, n, 0);
        const float dx = (tank_x(tank, x) - maker.x) * scale, dy = (tank_y(tank, y) - maker.y) * scale * maker.w;
        const float rest = 1.0f - dy * dy - dx * dx, bump = rest > 0.0f ? rest : 0.0f;
        sum += maker.z * bump * bump;
    }
    return sum;
}
