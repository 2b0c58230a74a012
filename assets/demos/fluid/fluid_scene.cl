// This stage animates the jets and the discs, and writes them into the table that fluid.h describes.

//@ format = 1
//@ about = "Where the jets and discs are in this step"
//@ size = [11, 3]
#include "fluid.h"

#define PERIOD 72000  // Every motion makes a whole number of turns in this many steps.

typedef struct {
    float2 place, velocity;
    float radius, hold, pour, hue;
} Thing;

enum { DUEL, TUNNEL, PLUMES, RODS, EMPTY };

// Returns the cosine and the sine of an angle that makes `turns` turns in each PERIOD. The angle comes from integer
// arithmetic, so it stays exact however long the demo runs.
float2 circling(uint step, int turns, float phase) {
    const float angle = (float)(step % PERIOD * turns % PERIOD) / PERIOD + phase;
    return (float2)(sine(angle + 0.25f), sine(angle));
}

float2 disc_place(int layout, int n, uint step, float aspect) {
    const float2 middle = (float2)(0.5f * aspect, 0.5f);
    if (layout == TUNNEL)
        return (float2)(aspect, 1.0f) *
               (n == 0 ? (float2)(0.16f, 0.49f) : n == 1 ? (float2)(0.36f, 0.24f) : (float2)(0.44f, 0.74f));
    if (layout == PLUMES) return (float2)(aspect * (n == 0 ? 0.5f : n == 1 ? 0.22f : 0.78f), n == 0 ? 0.5f : 0.42f);
    if (layout == RODS)
        return middle + (float2)(0.4f * aspect * circling(step, 83 + 12 * n, n / 3.0f).x,
                                 0.36f * circling(step, 151 - 22 * n, 0.37f * n).y);
    return middle + (float2)(0.2f * aspect, 0.2f) * circling(step, 15, n / 3.0f);
}

Thing disc_of(int layout, int n, uint step, float aspect, float radius, float dt) {
    const float2 place = disc_place(layout, n, step, aspect);
    const float2 velocity = (disc_place(layout, n, step + 1, aspect) - place) / dt;
    const Thing disc = {place, velocity, radius * (1.0f - 0.15f * n), 1.0f};
    return disc;
}

Thing jet_of(int layout, int n, uint step, float aspect, float radius, float force, float dt) {
    const float share = n / (JETS - 1.0f);
    Thing jet = {(float2)(0.0f), (float2)(0.0f), 0.044f, 0.0f, 0.0f, share};
    if (layout == DUEL) {
        // The jets circle the tank, aim inwards, sweep from side to side, and take turns to rest.
        const float2 outwards = circling(step, -11, share);
        const float on = saturate(1.5f + 1.5f * circling(step, 130 + 17 * n, 0.41f * n).y);
        jet.place = (float2)(0.5f * aspect, 0.5f) + (float2)(0.45f * aspect, 0.44f) * outwards;
        jet.velocity = force * circling(step, -11, share + 0.5f + 0.11f * circling(step, 190 + 23 * n, share).y);
        jet.hold = 0.6f * on;
        jet.pour = 0.8f * on;
        jet.hue += (float)(step % PERIOD * 20 % PERIOD) / PERIOD;
    } else if (layout == TUNNEL) {
        // The jets are off, and only supply the colours for the lines of smoke.
        jet.hue = 0.1f * n;
    } else if (layout == PLUMES) {
        const float wander = 0.04f * circling(step, 70 + 13 * n, 0.3f * n).x;
        jet.place = (float2)(aspect * (share + 0.5f / (JETS - 1) + wander), 0.98f);
        jet.velocity = force * (float2)(0.6f * circling(step, 700 + 113 * n, share).x, -1.0f);
        jet.radius = 0.075f + 0.02f * circling(step, 230 + 31 * n, 0.6f * n).x;
        jet.hold = 0.2f;
        jet.pour = 0.5f;
    } else if (layout == RODS) {
        // Each disc releases a different colour on each side.
        const Thing disc = disc_of(layout, n / 2, step, aspect, radius, dt);
        const float2 ahead = disc.velocity / (length(disc.velocity) + 1e-3f);
        jet.place = disc.place + (n % 2 ? 0.8f : -0.8f) * disc.radius * (float2)(ahead.y, -ahead.x);
        jet.radius = 1.2f * disc.radius;
        jet.pour = 0.7f;
        jet.hue = 0.1f * (n / 2) + 0.3f * (n % 2);
    }
    return jet;
}

stage float4 scene(Image grid, int x, int y,
                   int layout,           // = duel [duel, tunnel, plumes, rods, empty] Where the jets and discs go
                   float force,          // = 0.9 [0, 2] The jets' speed, in heights a second
                   int discs,            // = 3 [0, 3] Obstacles
                   float radius,         // = 0.055 [0.02, 0.12] Of the largest
                   float3 first_colour,  // = #ff9010
                   float3 second_colour, // = #ff1080
                   float3 third_colour,  // = #08b8ff
                   float2 pointer,       // = @pointer
                   float2 motion,        // = @motion
                   int button,           // = @button
                   uint step,            // = @step
                   float dt              // = @dt
) {
    const float aspect = (float)grid.width / grid.height;
    Thing thing = x < JETS ? jet_of(layout, x, step, aspect, radius, force, dt)
                           : disc_of(layout, x - JETS, step, aspect, radius, dt);
    if (x >= JETS + discs) thing.hold = 0.0f;
    if (x == JETS - 1 || x == COLUMNS - 1) {
        // The left button stirs the fluid and adds dye. The right button drags a disc.
        const float held = button == (x < JETS ? 1 : 2);
        const float2 velocity = clamp(motion * (float2)(aspect, 1.0f), -3.0f, 3.0f);
        const Thing hand = {pointer * (float2)(aspect, 1.0f), velocity, 0.06f, held, 0.8f * held, step % 240 / 240.0f};
        thing = hand;
    }
    if (y == PLACE) return (float4)(thing.place, thing.radius, thing.hold);
    if (y == MOTION) return (float4)(thing.velocity, thing.pour, 0.0f);

    // As the hue goes from 0 to 1, the colour goes from the first to the third and back. Squaring the colour gives
    // amounts of light, which mix correctly. The dye comes in pulses, which the flow draws out into threads.
    const float along = 4.0f * fabs(thing.hue - floor(thing.hue + 0.5f));
    const float3 colour = mix(mix(first_colour, second_colour, saturate(along)), third_colour, saturate(along - 1.0f));
    const float pulse = circling(step, layout == RODS ? 4000 : 9000, 0.3f * x).x;
    const float strength = layout == TUNNEL ? 1.0f : 0.8f + 0.2f * pulse;
    return (float4)(colour * colour * strength * strength * strength, 1.0f);
}
