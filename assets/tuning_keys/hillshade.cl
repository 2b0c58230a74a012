// The code of <hillshade.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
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
    const float falling = value_at(in, x + 1, y + 1) - value_at(in, x - 1, y - 1);
    const float rising = value_at(in, x + 1, y - 1) - value_at(in, x - 1, y + 1);
    const float east = scale * (rising + falling + 2.0f * (value_at(in, x + 1, y) - value_at(in, x - 1, y)));
    const float north = scale * (rising - falling + 2.0f * (value_at(in, x, y - 1) - value_at(in, x, y + 1)));
    const float towards_sun = east * sine(azimuth / 360) + north * sine(azimuth / 360 + 0.25f);
    const float light =
        (sine(altitude / 360) - towards_sun * sine(altitude / 360 + 0.25f)) / sqrt(1.0f + east * east + north * north);
    const bool missing = isnan(light) || isnan(value_at(in, x, y));
    return keep_alpha((Pixel)(missing ? NAN : saturate(light)), at(in, x, y));
}
