// These stages simulate an incompressible fluid on Harlow and Welch's staggered grid. Pressure is stored at the
// centres of the cells, and curl at their corners. The horizontal velocity u is stored on their left and right
// faces, and the vertical velocity v on their top and bottom faces. On this grid, repeating the values at an edge
// gives a wall without friction.
//
//   u, v -> curl -> push -> carry -> divergence -> (fluid_solve.cl) -> project -> u, v
//       `-> drift ------------^

//@ format = 1
//@ about = "One step of the Navier-Stokes equations on a staggered grid"
#include "fluid.h"

stage Pixel curl(Image u, Image v, int x, int y) {
    return at(v, x, y) - at(v, x - 1, y) - at(u, x, y) + at(u, x, y - 1);
}

// Returns the force on a face whose two corners have the curls a and b. `across` is the slope of |curl| through the
// face. The force has two parts. Viscosity is the curl of the curl, and is capped where it would be unstable.
// Vorticity confinement (Fedkiw, Stam and Jensen) strengthens the eddies that the grid smears out. It is reduced
// where the curl is nearly uniform, because it would roughen broad vortices.
Pixel eddy_force(Pixel a, Pixel b, Pixel across, int rows, float dt, float viscosity, float swirl) {
    const Pixel along = fabs(b) - fabs(a);
    const Pixel towards_core = along / sqrt(along * along + across * across + 0.02f * (a + b) * (a + b) + 1e-8f);
    return swirl * dt * 0.5f * (a + b) * towards_core - fmin(viscosity * dt * rows * rows, 0.2f) * (b - a);
}

stage Pixel push_u(Image u, Image spin, Image pressure, int x, int y,
                   float viscosity,  // = 0 [0, 0.0005] In square heights a second
                   float swirl,      // = 2 [0, 20] How strongly small eddies are kept spinning
                   float dt          // = @dt
) {
    const Pixel across = 0.25f * (fabs(at(spin, x + 1, y)) + fabs(at(spin, x + 1, y + 1)) -
                                  fabs(at(spin, x - 1, y)) - fabs(at(spin, x - 1, y + 1)));
    return at(u, x, y) + eddy_force(at(spin, x, y), at(spin, x, y + 1), across, pressure.height, dt, viscosity, swirl) -
           EARLY_IMPULSE * pressure.height * (at(pressure, x, y) - at(pressure, x - 1, y));
}

// Computes the upward force on each cell from the heat of its dye.
stage float lift(Image grid, Image dye, int x, int y,
                 float buoyancy  // = 0 [-3, 3] How fast hot dye rises
) {
    const float detail = (float)dye.height / grid.height;
    return buoyancy == 0.0f ? 0.0f : buoyancy * colour_at(dye, (int)((x + 0.5f) * detail), (int)((y + 0.5f) * detail)).w;
}

stage Pixel push_v(Image v, Image spin, Image pressure, Image hot, int x, int y, float viscosity, float swirl,
                   float dt  // = @dt
) {
    const Pixel across = 0.25f * (fabs(at(spin, x, y + 1)) + fabs(at(spin, x + 1, y + 1)) -
                                  fabs(at(spin, x, y - 1)) - fabs(at(spin, x + 1, y - 1)));
    return at(v, x, y) - eddy_force(at(spin, x, y), at(spin, x + 1, y), across, pressure.height, dt, viscosity, swirl) -
           EARLY_IMPULSE * pressure.height * (at(pressure, x, y) - at(pressure, x, y - 1)) -
           dt * 0.5f * (at(hot, x, y) + at(hot, x, y - 1));
}

// Computes the net flow out of each cell. `solve` then finds the pressure `change` whose Laplacian equals this
// divergence. Subtracting the gradient of `change`, as the next two stages do, makes the divergence zero.
stage Pixel divergence(Image u, Image v, int x, int y) {
    return (at(u, x + 1, y) - at(u, x, y) + at(v, x, y + 1) - at(v, x, y)) * (1.0f / u.height);
}

stage Pixel project_u(Image u, Image change, int x, int y) {
    return at(u, x, y) - change.height * (at(change, x, y) - at(change, x - 1, y));
}

stage Pixel project_v(Image v, Image change, int x, int y) {
    return at(v, x, y) - change.height * (at(change, x, y) - at(change, x, y - 1));
}

// Each step solves only for the change in pressure, so the pressure that keeps fluid out of a disc builds up over
// several steps. The factor 0.99 lets pressure fade after a disc has moved on. Adding and subtracting a tiny offset
// rounds denormals to 0.
stage Pixel new_pressure(Image pressure, Image change, int x, int y) {
    return 0.99f * at(pressure, x, y) + at(change, x, y) * (1.0f / (1.0f + EARLY_IMPULSE)) + 1e-15f - 1e-15f;
}
