// These stages set up the fluid's first state. Taylor-Green vortices have the stream function sin(kx x) sin(ky y).
// There are two vortices down the tank, and as many across it as fit. They are an exact solution of the
// Navier-Stokes equations: they keep their shape, and slow down as exp(-viscosity k^2 t).

//@ format = 1
//@ about = "The fluid's first state: Taylor-Green vortices, each with its own dye"

float vortices_across(Image grid) {
    return floor(2.0f * grid.width / grid.height + 0.5f);
}

float stream(Image grid, float x, float y) {
    return sinpi(x * vortices_across(grid) / grid.width) * sinpi(y * 2.0f / grid.height);
}

stage float still(int x, int y,
                  int rows  // = 144 [64, 864] Cells down the tank
) {
    return 0.0f;
}

// The velocity is the difference of the stream function between a face's two corners, so it has no divergence.
stage float first_u(Image grid, int x, int y,
                    float vortices  // = 0.2 [0, 1] The speed of the vortices at the start
) {
    return vortices * grid.height / (2.0f * M_PI_F) * (stream(grid, x, y + 1) - stream(grid, x, y));
}

stage float first_v(Image grid, int x, int y, float vortices) {
    return vortices * grid.height / (2.0f * M_PI_F) * (stream(grid, x, y) - stream(grid, x + 1, y));
}

// The dye forms rings along the streamlines. Their colour shows which way the vortex turns.
stage float4 first_dye(Image grid, int x, int y, int width, int height, float vortices,
                       float detail  // = 2.5 [2, 4] Pixels of dye along a cell
) {
    const float level = stream(grid, (x + 0.5f) * grid.width / width, (y + 0.5f) * grid.height / height);
    const float ring = sinpi(3.0f * level) * level;
    const float4 colour = level > 0.0f ? (float4)(0.0f, 0.25f, 1.0f, 0.0f) : (float4)(1.0f, 0.02f, 0.2f, 0.0f);
    return saturate(5.0f * vortices) * ring * ring * colour;
}
