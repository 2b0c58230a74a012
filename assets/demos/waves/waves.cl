// This stage solves the wave equation. Let h be the water's height, v its rate of change, and d the depth as a
// fraction of the greatest depth. Then
//
//     dv/dt = speed^2 div(d grad h) + force,    dh/dt = v
//
// A wall is water with a depth of 0. We update v first, and then h from the new v. This is the leapfrog scheme,
// which loses no energy. The cells of both planes compute the new v, so that the update is a single stage that the
// chain can repeat.

//@ format = 1
//@ about = "The wave equation for shallow water of any depth"
#include "waves.h"

// A wave that crosses the beach and comes back is reduced by a factor of exp(-2/3 * BEACH_LOSS).
#define BEACH_LOSS 8.0f

float up_the_beach(Tank tank, int cell, int cells) {
    return saturate((fabs(cell + 0.5f - 0.5f * cells) - 0.5f * cells) * (1.0f / tank.beach) + 1.0f);
}

stage float ripple(Image water, Image depth, Image force, int x, int y, int fineness, float speed,
                   float damping,  // = 0.02 [0, 2] The share of their height that waves lose in a second
                   float dt        // = @dt
) {
    const Tank tank = tank_of(water.width, water.height / 2);
    const float tick = tick_of(dt, fineness);
    const int row = y < tank.height ? y : y - tank.height;
    const float h = value_at(water, x, row), d = value_at(depth, x, row);
    const int xs[4] = {x - 1, x + 1, x, x}, ys[4] = {row, row, row - 1, min(row + 1, tank.height - 1)};
    float flow = 0.0f, around = h;
    for (int n = 0; n < 4; ++n) {
        const float other = value_at(water, xs[n], ys[n]), deep = value_at(depth, xs[n], ys[n]);
        flow += (deep < d ? deep : d) * (other - h);
        around += other;
    }
    const float cells = speed * tank.rows;
    const float v = value_at(water, x, row + tank.height) + tick * (cells * cells * flow + d * value_at(force, x, row));

    // Damping h and v equally leaves the water's impedance unchanged, so the beach reflects very little.
    const float in_x = up_the_beach(tank, x, tank.width), in_y = up_the_beach(tank, row, tank.height);
    const float loss = tick * (damping + BEACH_LOSS * cells / tank.beach * (in_x * in_x + in_y * in_y));
    const float next = (y < tank.height ? h + tick * v : v) * saturate(1.0f - loss);

    // The height inside a wall does not affect any wave. It follows the nearby water only so that the drawing shows
    // no sudden step at the wall.
    const float within_wall = y < tank.height ? 0.19f * around : 0.0f;
    // Adding and subtracting a tiny offset rounds denormals to 0, because they are slow.
    return (d > 0.0f ? next : within_wall) + 1e-10f - 1e-10f;
}
