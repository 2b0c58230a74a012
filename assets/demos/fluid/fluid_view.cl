// These passes draw the fluid.
//
//   dye -> packed -> lit -> across -> view
//               `-> coarse -> halo -^

//@ format = 1
//@ about = "Lights the dye, adds its glow and the discs, and enlarges the picture"
//@ coarse.size = ["ceil(36 * input_width / input_height)", 36]
//@ across.size = ["width", "input_height"]
//@ size = ["width", "height"]
#include <keys.h>
#include "fluid.h"

// The dye is first packed into 8-bit colours, because a CPU can process sixteen of those at a time but only one
// float4. Storing the square root gives more of the levels to dark colours, where the eye needs them.
stage Rgba8 packed(Image dye, int x, int y) {
    const float4 root = sqrt(colour_at(dye, x, y)) * 255.0f + 0.5f;
    return as_uint(CONVERTED(CONVERTED(WITHIN(root, 0.0f, 255.0f), int4), uchar4));
}

// To make the glow, this pass averages the dye's light in blocks, and `halo` then blurs the blocks.
stage float4 coarse(Image packed, int x, int y, int width, int height) {
    const float across = 0.25f * packed.width / width, down = 0.25f * packed.height / height;
    float4 sum = 0.0f;
    for (int j = 0; j < 4; ++j)
        for (int i = 0; i < 4; ++i) {
            const float4 root = colour_at(packed, (int)((4 * x + i + 0.5f) * across), (int)((4 * y + j + 0.5f) * down));
            sum += root * root;
        }
    return sum / 16;
}

stage Rgba8 halo(Image coarse, int x, int y) {
    float4 sum = 0.0f;
    for (int j = -3; j <= 3; ++j)
        for (int i = -3; i <= 3; ++i)
            if (i * i + j * j < 13) sum += colour_at(coarse, x + i, y + j) * (1.0f / (2 + i * i + j * j));
    return Rgba8_from_float4(sum / 6.4f);
}

float thickness(Rgba8 c) {
    return (int)((c & 255) + (c >> 8 & 255) + (c >> 16 & 255)) * (1.0f / 255);
}

// This tone curve starts from 0 with a slope of 1, and levels off at 1.
float shoulder(float light) {
    const float rest = saturate(1.0f - light * (1.0f / 3));
    return 1.0f - rest * rest * rest;
}

stage Rgba8 lit(Image packed, Image halo, Image scene, int x, int y, int width, int height,
                float exposure,  // = 4.2 [0.2, 10] How bright, or on paper how dark, the dye is
                float relief,    // = 1 [0, 3] Lights thick dye as if it stood out
                float glow,      // = 1 [0, 3] How much light bright dye sheds round it
                bool paper       // = off Ink on white, in place of light on black
) {
    const Rgba8 here = rgba8_at(packed, x, y);
    const float rise = thickness(rgba8_at(packed, x + 1, y + 1)) - thickness(rgba8_at(packed, x - 1, y - 1));
    const float slope = relief * height * 0.011f * rise, shade = slope / (1.0f + fabs(slope));
    const float facing = saturate(shade), thick = thickness(here), sheen = facing * facing * thick * 0.5f;

    const float hx = (x + 0.5f) * ((float)halo.width / width) - 0.5f;
    const float hy = (y + 0.5f) * ((float)halo.height / height) - 0.5f;
    const int i = cell_of(hx), j = cell_of(hy);
    const Rgba8 corners[4] = {rgba8_at(halo, i, j), rgba8_at(halo, i + 1, j),
                              rgba8_at(halo, i, j + 1), rgba8_at(halo, i + 1, j + 1)};
    const float s = hx - i, t = hy - j;

    // The nearest disc is drawn as a dark glass bead, and the glow lights its rim.
    float out = 4.0f, side = 0.0f, radius = 1.0f;
    for (int n = 0; n < DISCS; ++n) {
        const float4 place = colour_at(scene, JETS + n, PLACE);
        const float dx = ((x + 0.5f) * (1.0f / height) - place.x) * (1.0f / place.z);
        const float dy = ((y + 0.5f) * (1.0f / height) - place.y) * (1.0f / place.z);
        const float square = dx * dx + dy * dy + 9.0f * (1.0f - place.w);
        if (square < out) out = square, side = 0.6f * dx + 0.8f * dy, radius = place.z;
    }
    const float covered = saturate(0.5f + (1.0f - out) * 0.35f * radius * height), rim = out * out * out;
    const float spot = saturate(1.0f - 3.0f * (out + 1.1f * side + 0.3f)), spot2 = spot * spot;
    const float bead = 0.07f + rim * (0.22f - 0.14f * side) + 0.12f * spot + 0.7f * spot2 * spot2 * spot2 * spot2;

    // Mixed dyes tend towards grey, so we subtract some of the grey to keep the colours saturated.
    const float r = channel(here, 0), g = channel(here, 1), b = channel(here, 2);
    const float least = r < g ? (r < b ? r : b) : (g < b ? g : b), most = r > g ? (r > b ? r : b) : (g > b ? g : b);
    const float own[3] = {r, g, b}, white_hot = 0.12f * most * most * most * most;
    float colour[3];
    for (int c = 0; c < 3; ++c) {
        const float above = channel(corners[0], c) + s * (channel(corners[1], c) - channel(corners[0], c));
        const float below = channel(corners[2], c) + s * (channel(corners[3], c) - channel(corners[2], c));
        const float shed = 1.6f * glow * (above + t * (below - above));
        const float clear = own[c] - 0.55f * least;
        const float light = (clear * (0.2f + 1.1f * clear + 0.3f * most) + white_hot) * (1.0f + 0.75f * shade);
        const float ink = (1.1f * most - own[c]) * (0.5f + most) * (1.0f - 0.6f * shade), cream = 0.03f + 0.025f * c;
        const float level = shoulder(paper ? exposure * ink + cream : exposure * light + sheen + shed);
        const float fluid = paper ? 1.0f - level : level;
        colour[c] = fluid + covered * (bead + shed * (0.3f + 2.0f * rim) - fluid);
    }
    return rgba8(colour[0], colour[1], colour[2], 1.0f);
}

// Interpolates between four colours with Keys' cubic. It uses a = -0.75, which sharpens a little.
Rgba8 between(Rgba8 a, Rgba8 b, Rgba8 c, Rgba8 d, float t) {
    const float w[4] = {KEYS_FAR(1.0f + t, -0.75f), KEYS_NEAR(t, -0.75f),
                        KEYS_NEAR(1.0f - t, -0.75f), KEYS_FAR(2.0f - t, -0.75f)};
    Rgba8 result = 0xff000000u;
    for (int i = 0; i < 3; ++i) {
        const int mask = 255 << 8 * i;  // Each channel stays in its own bits, which saves shifts.
        const float sum = 0.5f * (1 << 8 * i) + w[0] * (int)(a & mask) + w[1] * (int)(b & mask) +
                          w[2] * (int)(c & mask) + w[3] * (int)(d & mask);
        result |= min(max((int)sum, 0), mask) & mask;
    }
    return result;
}

stage Rgba8 across(Image lit, int x, int y, int width) {
    const float place = (x + 0.5f) * ((float)lit.width / width) - 0.5f;
    const int i = cell_of(place);
    return between(rgba8_at(lit, i - 1, y), rgba8_at(lit, i, y), rgba8_at(lit, i + 1, y),
                   rgba8_at(lit, i + 2, y), place - i);
}

stage Rgba8 view(Image across, int x, int y, int height) {
    const float place = (y + 0.5f) * ((float)across.height / height) - 0.5f;
    const int j = cell_of(place);
    return between(rgba8_at(across, x, j - 1), rgba8_at(across, x, j), rgba8_at(across, x, j + 1),
                   rgba8_at(across, x, j + 2), place - j);
}
