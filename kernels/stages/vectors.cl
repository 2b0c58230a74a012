// This stage draws two channels as a field of vectors, with x to the right and y downwards.
//@ format = 1
//@ about = "Draws two channels as vectors: a hue for each direction, and arrows"
//@ range = [0, 1]
#include <vector_field.h>

stage float4 vectors(Image in, int x, int y,
                     RangeMin min,  // A vector has the full colour if it is as long as the larger of min and max
                     RangeMax max,  // See min
                     bool arrows    // = on Draws arrows over the colours
) {
    const float longest = fmax(fabs(min), fabs(max)), scale = longest > 0.0f ? 1.0f / longest : 0.0f;
    const float2 here = float2_at(in, x, y) * scale;
    const int spacing = arrow_spacing(in.width, in.height);
    const int column = arrow_centre(x, spacing), row = arrow_centre(y, spacing);
    const float2 offset = (float2)(x - column, y - row);
    const float ink = arrows ? arrow_cover(float2_at(in, column, row) * scale, offset, spacing) : 0.0f;
    return isnan(here.x + here.y) ? (float4)(0.0f) : (float4)(wheel_colour(here) * (1.0f - 0.85f * ink), 1.0f);
}
