// These stages draw the ripple tank. They crop off the beach, and light the water's surface.

//@ format = 1
//@ about = "Lights the ripple tank"
#include "waves.h"

// Crops a plane to its visible part.
stage float shown(Image plane, int x, int y, int width) {
    const int beach = (plane.width - width) / 2;
    return value_at(plane, x + beach, y + beach);
}

// Computes a steady wave's amplitude. Its height and its rate of change are a quarter of a period out of phase, so
// together they give the amplitude at any moment.
stage float amplitude(Image water, int x, int y, int width, int fineness, float speed, float wavelength,
                      float dt  // = @dt
) {
    const int beach = (water.width - width) / 2;
    const float rate = value_at(water, x + beach, y + beach + water.height / 2);
    // The leapfrog scheme leaves the height half a tick ahead of the rate, so we step it back.
    const float h = value_at(water, x + beach, y + beach) - 0.5f * tick_of(dt, fineness) * rate;
    const float v = rate * (wavelength / (2.0f * M_PI_F * speed));
    return sqrt(h * h + v * v);
}

stage Rgba8 view(Image surface, Image swell, Image bed, int x, int y, int height, float wavelength,
                 float gain,           // = 7 [0.2, 20] Brightens weak waves
                 float glow,           // = 0.3 [0, 2] Shows the amplitude, and so the fringes, as steady light
                 float3 water_colour,  // = #0868d0
                 float3 crest_colour,  // = #60f0ff
                 float3 glow_colour    // = #8030ff
) {
    // Slopes are measured per radian of the wave's phase, so that they have the same scale as its height.
    const float per_pixel = height * wavelength / (4.0f * M_PI_F), here = value_at(surface, x, y);
    const float slope_x = per_pixel * (value_at(surface, x + 1, y) - value_at(surface, x - 1, y));
    const float slope_y = per_pixel * (value_at(surface, x, y + 1) - value_at(surface, x, y - 1));

    // Strong waves are scaled down to a height of 1 instead of being clipped, so that they keep their shape. At the
    // nodes of a standing wave, only the slope shows how strong the wave is.
    const float size = value_at(swell, x, y), by_slope = here * here + slope_x * slope_x + slope_y * slope_y;
    const float scale = gain / sqrt(1.0f + gain * gain * (by_slope > size * size ? by_slope : size * size));
    const float h = scale * here, level = scale * size, dx = scale * slope_x, dy = scale * slope_y;

    // Crests are bright because they focus the light from above, like lenses. Slopes that face the lamp get a
    // highlight.
    const float rise = saturate(0.5f + 0.5f * h), rise2 = rise * rise, crest = rise2 * rise2 * rise2 * rise2;
    const float facing = 0.8f * dx + 0.6f * dy;
    const float off = (dx - 0.55f) * (dx - 0.55f) + (dy - 0.45f) * (dy - 0.45f);
    const float spot = saturate(1.0f - 5.0f * off), glint = 0.25f * spot * spot * spot * spot;
    const float body = 0.1f + 0.1f * facing + 0.75f * rise2;
    const float steady = glow * level * level * level * level * (1.0f - rise2);

    const float depth = value_at(bed, x, y), wall = saturate(3.0f - 8.0f * depth);
    const float sand = 0.16f * saturate(2.0f - 2.0f * depth);
    const float stone = 0.8f + 0.2f * (value_at(bed, x - 2, y - 2) - value_at(bed, x + 2, y + 2));
#define LIT(c) \
    mix(body * water_colour.c + (crest + glint) * crest_colour.c + steady * glow_colour.c + sand, stone, wall)
    return rgba8(LIT(x), LIT(y), LIT(z), 1.0f);
}
