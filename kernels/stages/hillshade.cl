// This stage treats values as heights, and shades each pixel by the angle between the ground and the sun.

//@ format = 1
//@ about = "Lights the values as a landscape, with north at the top"
//@ range = [0, 1]
//@ units = "none"
//@ needs_true_values = "spacing"
//@ split = "data"
#include <heights.h>

stage Pixel hillshade(Image in, int x, int y,
                      float azimuth,       // = 315 [0, 360] Where the sun is, in degrees clockwise from north
                      float altitude,      // = 45 [0, 90] Degrees of the sun above the horizon
                      float exaggeration,  // = 1 [0, 20] Multiplies the heights
                      float spacing,       // = 0 Between pixels, in the heights' unit; 0 works it out from min and max
                      RangeMin min,        // The foot of a relief that is a twentieth as high as the picture is long
                      RangeMax max         // The top of that relief
) {
    const float longer = in.width > in.height ? in.width : in.height;
    const float run = spacing > 0.0f ? spacing : 20.0f * fabs(max - min) / longer;
    const float scale = run > 0.0f ? exaggeration / (8.0f * run) : 0.0f;

    // The slopes come from Horn's method, which uses the same weights as Sobel's filter.
    const float falling = height_beside(in, x, y, 1, 1) - height_beside(in, x, y, -1, -1);
    const float rising = height_beside(in, x, y, 1, -1) - height_beside(in, x, y, -1, 1);
    const float across = height_beside(in, x, y, 1, 0) - height_beside(in, x, y, -1, 0);
    const float up = height_beside(in, x, y, 0, -1) - height_beside(in, x, y, 0, 1);
    const float east = scale * (rising + falling + 2.0f * across), north = scale * (rising - falling + 2.0f * up);

    // The light is the cosine of the angle between the sun and the ground's normal, (-east, -north, 1).
    const float towards_sun = east * sine(azimuth / 360) + north * sine(azimuth / 360 + 0.25f);
    const float light =
        (sine(altitude / 360) - towards_sun * sine(altitude / 360 + 0.25f)) / sqrt(1.0f + east * east + north * north);
    const bool missing = isnan(light) || isnan(value_at(in, x, y));
    return keep_alpha((Pixel)(missing ? NAN : saturate(light)), at(in, x, y));
}
