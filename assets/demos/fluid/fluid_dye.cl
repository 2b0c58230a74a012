// These kernels move the dye along with the flow. Each pixel finds where its dye was one step ago, and interpolates
// a cubic there. The dye then fades a little, and the jets add more.

//@ format = 1
//@ about = "Carries the dye, on a finer grid than the velocity's, and pours in more"
//@ group_size = [16, 4]
//@ clear = false
//@ slices = true
//@ on_cpu = "carry_dye_cpu"
//@ carry_dye_cpu.work_size = [1, "height"]
//@ carry_dye_cpu.group_size = [1, 1]
#include "fluid_lanes.h"

// Each step subtracts this amount, so that fading dye reaches 0 instead of becoming denormal, which is slow.
#define TRACE 1e-5f
#define MOST 16.0f

// The cubic reads one pixel before a position and two after it, so positions are kept that far from the edges.
#define INSIDE(place, size) WITHIN(place, 1.0f, size - 2.001f)

HELPER float4 kept_in_a_step(float fade, float cooling, float dt) {
    return 1.0f - dt * (float4)(fade, fade, fade, cooling);
}

HELPER float4 poured(float4 dye, global const float4* scene, int jet, float x, float y) {
    const float4 place = scene[PLACE * COLUMNS + jet];
    const float share = scene[MOTION * COLUMNS + jet].z * bump(x - place.x, y - place.y, place.z);
    return dye + share * (scene[DYE * COLUMNS + jet] - dye);
}

// The wind brings in lines of smoke at the left edge. From top to bottom, they take the colours of the jets.
#define INLET 0.01f
HELPER float4 inlet(global const float4* scene, float y, int streaks) {
    const float along = y * (JETS - 2), line = y * streaks - floor(y * streaks) - 0.5f;
    global const float4* colours = scene + DYE * COLUMNS + (int)along;
    return bump(line, 0.0f, 0.36f) * mix(colours[0], colours[1], along - floor(along));
}

// Interpolates the drift for sixteen pixels. They lie within sixteen cells, so two vector loads are enough.
HELPER float16 drift_of_run(global const float* above, int columns, float t, int16 cell, float16 s) {
    const float16 a = LANES_AT(above), line = a + t * (LANES_AT(above + columns) - a);
    const float16 left = picked(line, line, cell);
    return left + s * (picked(line, line, cell + 1) - left);
}

// The CPU kernel traces sixteen pixels backwards at once. Each pixel then needs 4x4 samples of dye, and each row of
// four is one vector load.
kernel void carry_dye_cpu(global const float4* restrict dye, global const float* restrict drift_x, int drift_x_width,
                          int drift_x_height, global const float* restrict drift_y, int drift_y_width,
                          int drift_y_height, global const float4* restrict scene, int scene_width, int scene_height,
                          global float4* restrict out, int width, int height, float fade, float cooling, int streaks,
                          float dt) {
    const int y = get_global_id(1), columns = drift_x_width;
    const float detail = (float)height / drift_x_height;
    const float cell_y = WITHIN((y + 0.5f) / detail - 0.5f, 0.0f, drift_x_height - 1.001f), down = cell_y - (int)cell_y;
    const float4 kept = kept_in_a_step(fade, cooling, dt);
    global float4* row = out + y * width;
    for (int run = 0; run < width; run += 16) {
        const int x = min(run, width - 16);
        const float16 xs = CONVERTED(x + EACH_LANE, float16), wanted = (xs + 0.5f) * (1.0f / detail) - 0.5f;
        const float16 cell_x = WITHIN(wanted, 0.0f, columns - 1.001f);
        const int16 cell = CONVERTED(cell_x, int16);
        const int first = min(cell.s0, columns - 16), start = (int)cell_y * columns + first;
        const float16 along = cell_x - CONVERTED(cell, float16);
        const float16 back_x = xs - detail * drift_of_run(drift_x + start, columns, down, cell - first, along);
        const float16 back_y = y - detail * drift_of_run(drift_y + start, columns, down, cell - first, along);
        const float16 from_x = INSIDE(back_x, width), from_y = INSIDE(back_y, height);
        const int16 i = CONVERTED(from_x, int16), j = CONVERTED(from_y, int16), corners = (j - 1) * width + i - 1;
        const float16 s = from_x - CONVERTED(i, float16), t = from_y - CONVERTED(j, float16);
        const float16 weights[4] = CUBIC(t);
#pragma unroll
        for (int n = 0; n < 16; n += 4) {
            // For each of four pixels, this holds the weighted sums down its four columns of samples.
            float16 p[4];
#pragma unroll
            for (int m = 0; m < 4; ++m) {
                global const float4* corner = dye + ((const volatile int*)&corners)[n + m];
                // `volatile` makes the compiler load each weight from memory, instead of shuffling it out of a
                // vector.
                const volatile float* w = (const volatile float*)weights + n + m;
                p[m] = w[0] * LANES_AT(corner) + w[16] * LANES_AT(corner + width) +
                       w[32] * LANES_AT(corner + 2 * width) + w[48] * LANES_AT(corner + 3 * width);
            }
            const float16 spread = picked(s, s, n + (EACH_LANE >> 2)), w[4] = CUBIC(spread);
#define COLUMN(part) (float16)(p[0].part, p[1].part, p[2].part, p[3].part)
            const float16 sum =
                w[0] * COLUMN(s0123) + w[1] * COLUMN(s4567) + w[2] * COLUMN(s89ab) + w[3] * COLUMN(scdef);
            const float16 faded = sum * (float16)(kept, kept, kept, kept) - TRACE;
            LANES_AT(row + x + n) = WITHIN(faded, 0.0f, MOST);
        }
    }
    const float py = (y + 0.5f) / height;
    for (int jet = 0; jet < JETS; ++jet) {
        const float4 place = scene[PLACE * COLUMNS + jet];
        if (fabs(py - place.y) >= place.z) continue;
        const int end = min((int)((place.x + place.z) * height) + 1, width);
        for (int x = max((int)((place.x - place.z) * height), 0); x < end; ++x)
            row[x] = poured(row[x], scene, jet, (x + 0.5f) / height, py);
    }
    for (int x = 0; streaks > 0 && x < INLET * height; ++x) row[x] = inlet(scene, py, streaks);
}

HELPER float drift_at(global const float* above, int columns, float s, float t) {
    return mix(mix(above[0], above[columns], t), mix(above[1], above[columns + 1], t), s);
}

kernel void carry_dye(global const float4* restrict dye, global const float* restrict drift_x, int drift_x_width,
                      int drift_x_height, global const float* restrict drift_y, int drift_y_width, int drift_y_height,
                      global const float4* restrict scene, int scene_width, int scene_height,
                      global float4* restrict out, int width, int height,
                      float fade,     // = 0.42 [0, 4] The share of the dye that goes in a second
                      float cooling,  // = 0.5 [0, 4] The same for its heat
                      int streaks,    // = 0 [0, 64] Lines of smoke that enter at the left
                      float dt        // = @dt
) {
    const int x = get_global_id(0), y = get_global_id(1), columns = drift_x_width;
    if (x >= width || y >= height) return;
    const float detail = (float)height / drift_x_height;
    const float cell_x = WITHIN((x + 0.5f) / detail - 0.5f, 0.0f, columns - 1.001f);
    const float cell_y = WITHIN((y + 0.5f) / detail - 0.5f, 0.0f, drift_x_height - 1.001f);
    const int cell = (int)cell_y * columns + (int)cell_x;
    const float along = cell_x - (int)cell_x, down = cell_y - (int)cell_y;
    const float back_x = x - detail * drift_at(drift_x + cell, columns, along, down);
    const float back_y = y - detail * drift_at(drift_y + cell, columns, along, down);
    const float from_x = INSIDE(back_x, width), from_y = INSIDE(back_y, height);
    const float s = from_x - (int)from_x, t = from_y - (int)from_y, weights[2][4] = {CUBIC(s), CUBIC(t)};

    global const float4* corner = dye + ((int)from_y - 1) * width + (int)from_x - 1;
    float4 sum = 0.0f;
#pragma unroll
    for (int k = 0; k < 16; ++k) sum += weights[0][k % 4] * weights[1][k / 4] * corner[k / 4 * width + k % 4];
    sum = clamp(sum * kept_in_a_step(fade, cooling, dt) - TRACE, 0.0f, MOST);

    const float px = (x + 0.5f) / height, py = (y + 0.5f) / height;
    for (int jet = 0; jet < JETS; ++jet) sum = poured(sum, scene, jet, px, py);
    out[y * width + x] = streaks > 0 && x < INLET * height ? inlet(scene, py, streaks) : sum;
}
