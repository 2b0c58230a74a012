// This stage measures the force of the fluid on the largest disc, along the x axis. It follows a circle just outside
// the disc, and adds up the pressure on the circle and the momentum that the fluid carries in through it. It leaves
// out viscous friction, and the change in the momentum of the thin ring of fluid inside the circle.

//@ format = 1
//@ about = "The fluid's force to the right on the largest disc, for a depth and a density of 1"
//@ size = [1, 1]
#include "fluid.h"

#define SAMPLES 64

// Interpolates a grid whose sample (0, 0) lies at `origin`. Both places are measured in cells.
float sampled(Image grid, float2 place, float2 origin) {
    const float2 corner = floor(place - origin), t = place - origin - corner;
    const int x = (int)corner.x, y = (int)corner.y;
    return mix(mix(value_at(grid, x, y), value_at(grid, x + 1, y), t.x),
               mix(value_at(grid, x, y + 1), value_at(grid, x + 1, y + 1), t.x), t.y);
}

stage float disc_drag(Image pressure, Image u, Image v, Image scene,
                      float dt  // = @dt
) {
    const float4 disc = colour_at(scene, JETS, PLACE);
    if (disc.w == 0.0f) return 0.0f;
    const float2 velocity = colour_at(scene, JETS, MOTION).xy;
    const float rows = pressure.height, radius = disc.z + 1.0f / rows;  // The disc's soft edge is one cell wide.
    float sum = 0.0f;
    for (int n = 0; n < SAMPLES; ++n) {
        const float turn = (float)n / SAMPLES;
        const float2 outwards = (float2)(sine(turn + 0.25f), sine(turn)), place = (disc.xy + radius * outwards) * rows;
        const float2 flow =
            (float2)(sampled(u, place, (float2)(0.0f, 0.5f)), sampled(v, place, (float2)(0.5f, 0.0f))) - velocity;
        // The state holds an impulse, which each step applies 1 + EARLY_IMPULSE times.
        const float push = (1.0f + EARLY_IMPULSE) / dt * sampled(pressure, place, (float2)(0.5f));
        sum -= push * outwards.x + flow.x * dot(flow, outwards);
    }
    return sum * (2.0f * M_PI_F * radius / SAMPLES);
}
