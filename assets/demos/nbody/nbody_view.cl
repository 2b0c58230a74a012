// These stages draw the galaxies. Each body is drawn twice: as a sharp star, and as part of a glow that stands for
// the billions of stars that are too faint to see.
//
//   bodies -> points ------------------------------------> sky
//          -> mist -> three blurs -> haze -> stretched -/
//
// Light is added up with integer atomics, so the sum does not depend on the order. Warm light and cool light are
// kept in two layers, one above the other, and get their colours in the last stage.

//@ format = 1
//@ points.work_size = ["count", 1]
//@ points.group_size = [64, 1]
//@ points.slices = true
//@ mist.work_size = ["count", 1]
//@ mist.group_size = [64, 1]
//@ mist.slices = true

#include "nbody.h"

#define UNIT 4096.0f  // This integer count stands for a brightness of 1.
#define GAP 24        // This many empty rows separate the mist's layers, so that their blurs do not mix.

static int layer_of(int body, int count, int colouring) {
    if (colouring == 1) return body % 2;
    return rank_of(body, count) > BULGE_SHARE + 0.4f * uniform(random_bits(3, 0, body));
}

static float2 pixel_of(float4 body, global const float4* camera, int width, int rows) {
    return rows * seen_at(body.xyz, camera[0], camera[1], camera[2]) + 0.5f * (float2)(width - 1, rows - 1);
}

kernel void points(global const float4* bodies, int bodies_width, int bodies_height, global const float4* camera,
                   int camera_width, int camera_height, global uint* out, int width, int height, int count,
                   int colouring  // = age [age, galaxy] What gives a star its colour
) {
    const int body = get_global_id(0), rows = height / 2;
    if (body >= bodies_width) return;
    // A few stars are far brighter than the rest. The more stars there are, the smaller and fainter each is drawn.
    const float light = 0.45f + 0.12f / (1.015f - uniform(random_bits(4, 0, body)));
    const float sparse = sqrt(64.0f * rsqrt((float)max(bodies_width, 1024)));
    const float size = (1.2f + 0.7f * sqrt(light)) * sparse * rows / 720;
    // A star that is too small to cover a pixel reliably is drawn at a minimum radius, and dimmed to compensate.
    const float radius = clamp(size, 1.3f, 12.0f), dimmed = fmin(size * size / (radius * radius), 1.0f);
    const float peak = UNIT * camera[1].w * light * sparse * dimmed;

    const float2 at = pixel_of(bodies[body], camera, width, rows);
    if (!(at.x > -radius && at.x < width + radius && at.y > -radius && at.y < rows + radius)) return;
    global uint* layer = out + layer_of(body, bodies_width, colouring) * rows * width;
    for (int y = max((int)(at.y - radius + 1.0f), 0); y <= min((int)(at.y + radius), rows - 1); ++y)
        for (int x = max((int)(at.x - radius + 1.0f), 0); x <= min((int)(at.x + radius), width - 1); ++x) {
            const float fall = 1.0f - ((x - at.x) * (x - at.x) + (y - at.y) * (y - at.y)) / (radius * radius);
            if (fall > 0.15f) atomic_add(layer + y * width + x, (uint)(peak * (fall * fall) * (fall * fall)));
        }
}

// Computes the density of stars on a coarse grid. Each star is shared among four cells, so that it moves smoothly
// from one to the next.
kernel void mist(global const float4* bodies, int bodies_width, int bodies_height, global const float4* camera,
                 int camera_width, int camera_height, global uint* out, int width, int height, int count,
                 int colouring  // = age [age, galaxy]
) {
    const int body = get_global_id(0), rows = (height - GAP) / 2;
    if (body >= bodies_width) return;
    const float2 at = pixel_of(bodies[body], camera, width, rows);
    if (!(at.x > -1.0f && at.x < width && at.y > -1.0f && at.y < rows)) return;
    global uint* layer = out + layer_of(body, bodies_width, colouring) * (rows + GAP) * width;
    const float cells = rows / camera[0].w, light = UNIT * camera[1].w * 8.0f * cells * cells / bodies_width;
    for (int corner = 0; corner < 4; ++corner) {
        const int x = (int)(at.x + 1.0f) - corner % 2, y = (int)(at.y + 1.0f) - corner / 2;
        if (x >= 0 && x < width && y >= 0 && y < rows)
            atomic_add(layer + y * width + x, (uint)(light * (1.0f - fabs(x - at.x)) * (1.0f - fabs(y - at.y)) + 0.5f));
    }
}

// Mixes the three blurs. Dense regions use the finest blur, so they keep their shape. Sparse regions use the
// coarsest, so they do not look lumpy.
stage float haze(Image fine, Image medium, Image coarse, int x, int y,
                 float glow  // = 1 [0, 4] The light of the stars too faint to make out
) {
    const float f = value_at(fine, x, y) / UNIT, m = value_at(medium, x, y) / UNIT, c = value_at(coarse, x, y) / UNIT;
    const float soft = c + 0.85f * c / (c + 0.15f) * (m - c);
    const float density = soft + 0.8f * m * m / (m * m + 3.0f) * (f - soft);
    // A power below 1 brightens the faint tails. The last factor removes the glow around an isolated star.
    return glow * 0.95f * power(density, 0.7f) * density / (density + 0.035f);
}

// This tone curve rises from 0 towards 1, much like 1 - exp(-light), so that bright colours fade to white as they
// do on film.
static inline float developed(float light) {
    const float lifted = light * (1.0f + 0.5f * light);
    return lifted / (1.0f + lifted);
}

stage Rgba8 sky(Image stars, Image wide, int x, int y, int height,
                float exposure,  // = 1 [0.1, 8] How bright it all is
                float3 warm,     // = #ff9648 The old stars, or the first galaxy
                float3 cool      // = #4080ff The young stars, or the second galaxy
) {
    const int rows = (wide.height - GAP) / 2, second = rows + GAP;
    const float row = fmax((y + 0.5f) * rows / height - 0.5f, 0.0f), t = row - (int)row;
    const int above = (int)row, below = min(above + 1, rows - 1);
    const float p = value_at(stars, x, y) * (1.0f / UNIT), q = value_at(stars, x, y + height) * (1.0f / UNIT);
    const float a = p + (1.0f - t) * value_at(wide, x, above) + t * value_at(wide, x, below);
    const float b = q + (1.0f - t) * value_at(wide, x, above + second) + t * value_at(wide, x, below + second);
    const float white = 0.25f * (p + q);
    return rgba8(developed(exposure * (white + a * warm.x + b * cool.x) + 0.005f),
                 developed(exposure * (white + a * warm.y + b * cool.y) + 0.008f),
                 developed(exposure * (white + a * warm.z + b * cool.z) + 0.025f), 1.0f);
}
