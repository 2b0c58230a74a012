// This header follows one path of light backwards from the eye. The result is a random estimate of Kajiya's
// rendering equation, and the mean of many paths is the true picture.
//
// Sixteen rays in one vector cannot take different branches, so each bounce computes every kind of surface and then
// selects one. Neighbouring work-items on a GPU behave in much the same way.
#include "pathtrace_rays.h"

// Estimates the fraction of the lamp's light that a white matte surface reflects. It aims one ray at a uniformly
// random point in the cone that the lamp fills. Waiting for a bounce to hit the lamp by chance would be far
// noisier.
OVERLOADED Real lamplight(global const float* scene, Hit hit, Real share, Vec round) {
    const Vec to = minus(CENTRE_OF(LAMP), hit.place);
    const Real near = inverse_root(inner(to, to)), sine = scene[RADIUS * THINGS + LAMP] * near;
    const Real cap = 1.0f - root(1.0f - sine * sine);  // This is the cone's solid angle divided by 2 pi.
    const Real drop = share * cap, out = root(drop * (2.0f - drop));

    // We make a ray in such a cone about +y, and reflect it in the plane that maps +y to the lamp's direction.
    const Vec upright = {out * round.x, 1.0f - drop, out * round.y};
    const Vec halfway = {to.x * near, to.y * near + 1.0f, to.z * near};
    const Vec way = minus(scaled(halfway, inner(halfway, upright) * inverse(halfway.y + 1e-9f)), upright);

    const Whole clear = first_chord(scene, FIRST_BALL, hit.place, way, inner(to, way)).thing == OTHER_WALLS;
    return clear ? 2.0f * cap * at_least(inner(way, hit.normal), (Real)0.0f) : (Real)0.0f;
}

// Traces one path, and returns the light that it brings to the pixel (x, y).
OVERLOADED Vec path(global const float* scene, Real x, int y, int width, int height, Bits pixel, uint index,
                    bool even) {
    const Real zero = 0.0f, one = 1.0f;

    // The ray runs from a random point on the lens to a random point of the pixel on the focal plane.
    const float pitch = 1.0f / min((float)height, 0.75f * width);
    const Vec in_pixel = draw(pixel, index, 0, even), in_lens = draw(pixel, index, 1, even);
    const Vec lens = scaled(on_circle(in_lens.x), scene[LENS] * root(in_lens.y));
    Vec from = along(along(TRIPLE(EYE), TRIPLE(RIGHT), lens.x), TRIPLE(UP), lens.y);
    Vec way = along(TRIPLE(AHEAD), TRIPLE(RIGHT), (x - 0.5f * width + in_pixel.x) * pitch - lens.x);
    way = unit(along(way, TRIPLE(UP), (0.5f * height - y - in_pixel.y) * pitch - lens.y));

    Vec light = {zero, zero, zero}, carried = {one, one, one};
    // `aimed` is set if the previous bounce has already sampled the lamp, which must then not be counted again.
    Whole last = OTHER_WALLS, aimed = 0;
    for (int bounce = 0, bounces = (int)scene[BOUNCES]; bounce < bounces; ++bounce) {
        const Hit hit = first_hit(scene, from, way, last);
        const Vec chance = draw(pixel, index, 2 + bounce, even), round = on_circle(chance.x);
        const Real kind = entry(scene, KIND, hit.thing);

        // Refraction follows Snell's law. Reflection follows Schlick's approximation of Fresnel's law, which needs
        // the angle on the air's side of the surface.
        const Real ratio = hit.within ? (Real)GLASS_INDEX : (Real)(1.0f / GLASS_INDEX);
        const Real cos_in = -inner(way, hit.normal), cos_out = root(1.0f - ratio * ratio * (1.0f - cos_in * cos_in));
        const Real slant = 1.0f - (hit.within ? cos_out : cos_in), slant2 = slant * slant;
        const Real coat = entry(scene, COAT, hit.thing), reflects = coat * (0.04f + 0.96f * slant2 * slant2 * slant);

        // Highlights are bright, but few rays reflect from the coat, which makes them noisy. So the first bounce
        // chooses the coat more often, and gives those paths less weight to compensate.
        const Real odds = bounce ? reflects : reflects + 0.1f * coat * (1.0f - reflects);
        const Whole under = chance.z >= odds;
        if (bounce == 0)
            carried = scaled(carried, under ? inverse(1.0f - 0.1f * coat) : reflects * inverse(odds + 1e-9f));

        Vec glow = rows(scene, GLOW, hit.thing);
        if (scene[WALLS] == 0.0f) {
            const Real low = 1.0f - at_least(way.y, zero), low2 = low * low;
            const Vec sky = along(TRIPLE(ZENITH), minus(TRIPLE(HORIZON), TRIPLE(ZENITH)), low2 * low2 * low2);
            glow = either(hit.thing == OTHER_WALLS, sky, glow);
        }
        light = along(light, tinted(carried, glow), (under & !(aimed & (hit.thing == LAMP))) ? one : zero);
        carried = either(under, tinted(carried, rows(scene, COLOUR, hit.thing)), carried);

        // A path ends once it carries too little light to be seen. Its numbers would otherwise become denormal,
        // which is slow.
        const Whole alive = carried.x + carried.y + carried.z > 1e-6f;
        if (!any_of(alive)) break;
        carried = scaled(carried, alive ? one : zero);

        aimed = under & (kind == MATTE);
        if (any_of(aimed & alive)) {
            const Vec lamp = rows(scene, GLOW, (Whole)LAMP);
            light = along(light, tinted(carried, lamp), aimed ? lamplight(scene, hit, chance.y, round) : zero);
        }

        // The normal plus a random unit vector has the cosine distribution that Lambert's law requires. Adding a
        // little of the same vector to a reflection makes it rough. If that pushes the ray below the surface, the
        // ray is mirrored back, so that no light is lost.
        const Real up = 1.0f - 2.0f * chance.y, out = root(1.0f - up * up);
        const Vec stray = {out * round.x, up, out * round.y};
        Vec mirrored = along(along(way, hit.normal, 2.0f * cos_in), stray, entry(scene, ROUGHNESS, hit.thing));
        mirrored = along(mirrored, hit.normal, 2.0f * at_least(-inner(mirrored, hit.normal), zero));
        const Vec bent = along(scaled(way, ratio), hit.normal, ratio * cos_in - cos_out);
        // The factor 0.999 keeps the sum from ever being zero.
        const Vec scattered = along(hit.normal, stray, 0.999f * one);
        way = unit(either(aimed, scattered, either(under & (kind == GLASS), bent, mirrored)));
        from = hit.place;
        last = hit.thing;
    }

    // Rare, very bright paths are dimmed. That darkens caustics a little, but saves minutes of waiting for bright
    // specks to average out.
    const Real brightest = at_least(at_least(light.x, light.y), at_least(light.z, (Real)scene[CEILING]));
    return scaled(light, brightest > scene[CEILING] ? scene[CEILING] * inverse(brightest) : one);
}

#undef Real
#undef Whole
#undef Bits
#undef Vec
#undef Chord
#undef Hit
#undef AS_REAL
#undef AS_WHOLE
