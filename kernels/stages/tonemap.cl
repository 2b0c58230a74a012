// This stage is a local Laplacian filter (Paris, Hasinoff and Kautz, 2011), in the fast form of Aubry and others
// (2014). It changes detail and edges separately, without halos. The picture is remapped around each of eight tones.
// Each pixel of each level of the result's pyramid then comes from the two remapped pictures nearest its own tone.
//
//   in -> tone -> tones ------------> collapsed -> tonemap
//              -> dark -> darks ---^
//              -> light -> lights -^
//@ format = 1
//@ about = "Brings out detail and compresses large contrasts, without halos"
//@ levels = "levels"
//@ tones.pyramid = true
//@ darks.pyramid = true
//@ lights.pyramid = true
//@ split = "data"
#include <pyramid.h>

typedef struct {
    float2 tone;        // This is the tone and 1, or two zeros for a pixel that is missing or transparent.
    Data4 dark, light;  // These are remapped around the tones 0/7 to 3/7, and 4/7 to 7/7.
} Remapped;

// Differences much smaller than sigma are multiplied by `detail`, and much larger ones by `edges`.
Data4 remapped(float tone, Data4 around, float detail, float edges, float sigma) {
    const Data4 d = tone - around;
    return around + d * (edges + (detail - edges) * exponential(d * d * (-0.5f / (sigma * sigma))));
}

stage Remapped remap(Image in, int x, int y,
                     RangeMin min,  // The value of the darkest tone
                     RangeMax max,  // The value of the lightest tone
                     float detail,  // = 2 [0, 5] Multiplies small contrasts
                     float edges,   // = 0.7 [0, 2] Multiplies large contrasts
                     float sigma,   // = 0.15 [0.1, 1] The contrast between the two, as a share of the range
                     int levels     // = 8 [1, 12] Each doubles the size of what counts as detail
) {
    const float value = value_at(in, x, y), tone = max != min ? saturate((value - min) / (max - min)) : 0.0f;
    const Data4 around = (Data4)(0.0f, 1.0f, 2.0f, 3.0f) / 7;
    // A missing pixel has no contrast with any tone, so that it casts no halo.
    if (isnan(value) || alpha_at(in, x, y) <= 0.0f) return (Remapped){(float2)(0.0f), around, around + 4.0f / 7};
    return (Remapped){(float2)(tone, 1.0f), remapped(tone, around, detail, edges, sigma),
                      remapped(tone, around + 4.0f / 7, detail, edges, sigma)};
}

stage float2 tones(Image tone, int x, int y) { return reduced_at(tone, x, y); }
stage Data4 darks(Image dark, int x, int y) { return reduced_at(dark, x, y); }
stage Data4 lights(Image light, int x, int y) { return reduced_at(light, x, y); }

// Adds this level's detail to the enlarged result of the levels after it. The last level keeps its own tones.
stage float collapsed(Image darks, Image lights, Image tones, Image darks_coarser, Image lights_coarser,
                      Image collapsed_coarser, int x, int y, int levels,
                      int level  // = @pyramid_level
) {
    const float tone = float2_at(tones, x, y).x / fmax(float2_at(tones, x, y).y, 1e-30f);
    if (level == levels - 1) return tone;
    const Data4 distance = 7.0f * tone - (Data4)(0.0f, 1.0f, 2.0f, 3.0f);
    return expanded_value_at(collapsed_coarser, x, y) +
           dot(saturate(1.0f - fabs(distance)), at(darks, x, y) - expanded_at(darks_coarser, x, y)) +
           dot(saturate(1.0f - fabs(distance - 4.0f)), at(lights, x, y) - expanded_at(lights_coarser, x, y));
}

// Each channel changes as much as the luminance does, which keeps the tint.
stage Pixel tonemap(Image in, Image tone, Image collapsed, int x, int y, RangeMin min, RangeMax max) {
    const Pixel here = at(in, x, y);
    return keep_alpha(here + (value_at(collapsed, x, y) - float2_at(tone, x, y).x) * (max - min), here);
}
