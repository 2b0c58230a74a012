// These stages compute how far the fluid in each cell has moved in one step, so that it can be traced backwards.

//@ format = 1
//@ about = "Where the fluid in each cell was a step ago"
#include "fluid.h"

float linear_at(Image in, float x, float y) {
    const int i = cell_of(x), j = cell_of(y);
    const float s = x - i;
    const float a = value_at(in, i, j), b = value_at(in, i + 1, j);
    const float c = value_at(in, i, j + 1), d = value_at(in, i + 1, j + 1);
    const float above = a + s * (b - a), below = c + s * (d - c);
    return above + (y - j) * (below - above);
}

// Returns how many cells the fluid at a cell's centre has moved in one step. It uses the velocity halfway back
// along the path (the midpoint method). With the velocity at the centre itself, dye would spiral into every vortex
// and vanish.
float drift(Image along, Image u, Image v, int x, int y, float face_x, float face_y, float dt) {
    const float cells = dt * u.height;
    const float dx = 0.25f * cells * (value_at(u, x, y) + value_at(u, x + 1, y));
    const float dy = 0.25f * cells * (value_at(v, x, y) + value_at(v, x, y + 1));
    return cells * linear_at(along, x + face_x - dx, y + face_y - dy);
}

stage float drift_x(Image u, Image v, int x, int y,
                    float dt  // = @dt
) {
    return drift(u, u, v, x, y, 0.5f, 0.0f, dt);
}

stage float drift_y(Image u, Image v, int x, int y,
                    float dt  // = @dt
) {
    return drift(v, u, v, x, y, 0.0f, 0.5f, dt);
}
