// These kernels move the velocity along with the flow, as in Stam's "Stable Fluids". Each face finds where its
// fluid was one step ago, and takes the velocity from there. That is stable at any speed.
//
// The same kernels serve u and v. The variable `down` is 0 for u, and 1 for v, which has one more row than the grid
// of cells.

//@ format = 1
//@ about = "Carries u or v along with the flow, and applies the jets, discs and walls"
//@ group_size = [16, 4]
//@ clear = false
//@ slices = true
//@ on_cpu = "carry_cpu"
//@ carry_cpu.work_size = [1, "height"]
//@ carry_cpu.group_size = [1, 1]
#include "fluid_lanes.h"

#define TOP_SPEED 4.0f

// Applies the scene to a velocity. Drag moves it towards the wind's velocity, and a jet pulls it towards the jet's.
// A disc imposes its own velocity, with a soft edge one cell wide. Adding and subtracting a tiny offset rounds
// denormals to 0. `Real` holds one face, or sixteen faces of a row.
#define APPLY_SCENE(Real, speed, face)                                                                     \
    speed -= drag * dt * (speed - (down ? 0.0f : wind));                                                   \
    for (int n = 0; n < COLUMNS; ++n) {                                                                    \
        const float4 place = scene[PLACE * COLUMNS + n], motion = scene[MOTION * COLUMNS + n];             \
        const float dy = (y + 0.5f - 0.5f * down) * cell - place.y;                                        \
        if (fabs(dy) > place.z + cell) continue;                                                           \
        const Real dx = (face + 0.5f * down) * cell - place.x;                                             \
        const Real within = 1.0f - (dx * dx + dy * dy) * (1.0f / (place.z * place.z));                     \
        const Real edge = n < JETS ? within : 0.5f + within * (0.5f * place.z * rows);                     \
        const Real hold = WITHIN(edge, 0.0f, 1.0f);                                                        \
        speed += place.w * (n < JETS ? hold * hold : hold) * ((down ? motion.y : motion.x) - speed);       \
    }                                                                                                      \
    speed = WITHIN(speed, -TOP_SPEED, TOP_SPEED) + 1e-10f - 1e-10f;

HELPER float cubic_at(global const float* in, int width, int height, float x, float y) {
    const int left = cell_of(x), top = cell_of(y);
    const float s = x - left, t = y - top, across[4] = CUBIC(s), down[4] = CUBIC(t);
    float sum = 0.0f;
#pragma unroll
    for (int k = 0; k < 16; ++k)
        sum += across[k % 4] * down[k / 4] *
               in[clamp(top + k / 4 - 1, 0, height - 1) * width + clamp(left + k % 4 - 1, 0, width - 1)];
    return sum;
}

// Interpolates at sixteen positions at once. The positions of sixteen neighbours nearly always lie within 32
// columns and a few rows, so a few loads and permutes can replace 256 scattered reads.
HELPER float16 cubic_of_run(global const float* in, int width, int height, float16 x, float16 y) {
    const int16 left = CONVERTED(x + 256.0f, int16) - 256, top = CONVERTED(y + 256.0f, int16) - 256;
    const int first = clamp(-greatest(1 - left), 0, width - 32);
    float16 sum = 0.0f;
    if (min(greatest(left) + 2, width - 1) >= first + 32) {
        float sums[16];
        for (int n = 0; n < 16; ++n) sums[n] = cubic_at(in, width, height, ((float*)&x)[n], ((float*)&y)[n]);
        return vload16(0, sums);
    }
    const float16 s = x - CONVERTED(left, float16), t = y - CONVERTED(top, float16);
    const float16 across[4] = CUBIC(s), down[4] = CUBIC(t);
    for (int row = -greatest(1 - top), last = greatest(top) + 2; row <= last; ++row) {
        global const float* line = in + clamp(row, 0, height - 1) * width + first;
        float16 part = 0.0f, weight = 0.0f;
#pragma unroll
        for (int k = 0; k < 4; ++k) {
            const int16 column = left + k - 1;
            part += across[k] * picked(LANES_AT(line), LANES_AT(line + 16), WITHIN(column, 0, width - 1) - first);
            weight = top == row + 1 - k ? down[k] : weight;
        }
        sum += weight * part;
    }
    return sum;
}

kernel void carry_cpu(global const float* restrict in, global const float* restrict drift_x, int drift_x_width,
                      int drift_x_height, global const float* restrict drift_y, int drift_y_width, int drift_y_height,
                      global const float* restrict pressure, int pressure_width, int pressure_height,
                      global const float4* restrict scene, int scene_width, int scene_height,
                      global float* restrict out, int width, int height, float wind, float drag, float dt) {
    const int y = get_global_id(1), columns = pressure_width, rows = pressure_height, down = height - rows;
    const float cell = 1.0f / rows;
    global float* row = out + y * width;
    if (down && (y == 0 || y == rows)) {
        for (int x = 0; x < width; ++x) row[x] = 0.0f;
        return;
    }
    for (int run = 1 - down; run < columns; run += 16) {
        const int x = min(run, columns - 16), after = y * columns + x, before = after - (down ? columns : 1);
        const float16 xs = CONVERTED(x + EACH_LANE, float16);
        const float16 from_x = xs - 0.5f * (LANES_AT(drift_x + before) + LANES_AT(drift_x + after));
        const float16 from_y = y - 0.5f * (LANES_AT(drift_y + before) + LANES_AT(drift_y + after));
        float16 speed = cubic_of_run(in, width, height, from_x, from_y);
        speed -= rows * (LANES_AT(pressure + after) - LANES_AT(pressure + before));
        APPLY_SCENE(float16, speed, xs)
        LANES_AT(row + x) = speed;
    }
    if (!down) row[0] = row[columns] = wind;
    if (down && wind > 0.0f) row[0] = 0.0f;
}

kernel void carry(global const float* restrict in, global const float* restrict drift_x, int drift_x_width,
                  int drift_x_height, global const float* restrict drift_y, int drift_y_width, int drift_y_height,
                  global const float* restrict pressure, int pressure_width, int pressure_height,
                  global const float4* restrict scene, int scene_width, int scene_height, global float* restrict out,
                  int width, int height,
                  float wind,  // = 0 [0, 1] Enters at the left and leaves at the right, in heights a second
                  float drag,  // = 0.1 [0, 2] The share of its speed that the fluid loses in a second
                  float dt     // = @dt
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int columns = pressure_width, rows = pressure_height, down = height - rows;
    if (x >= width || y >= height) return;
    if (down ? y == 0 || y == rows || (x == 0 && wind > 0.0f) : x == 0 || x == columns) {
        out[y * width + x] = down ? 0.0f : wind;
        return;
    }
    const float cell = 1.0f / rows;
    // These are the cells on either side of the face.
    const int after = y * columns + x, before = after - (down ? columns : 1);
    float speed = cubic_at(in, width, height, x - 0.5f * (drift_x[before] + drift_x[after]),
                           y - 0.5f * (drift_y[before] + drift_y[after]));
    speed -= rows * (pressure[after] - pressure[before]);
    APPLY_SCENE(float, speed, x)
    out[y * width + x] = speed;
}
