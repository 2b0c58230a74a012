// This stage moves pixels. It rotates by an angle that grows towards the middle, and interpolates bilinearly.

//@ format = 1
//@ about = "Swirls, turns, zooms and shifts the picture about its middle"
//@ range = "input"
//@ units = "input"
#include <sampling.h>

// A warp works backwards: for each pixel of the result, it computes the position in the input to read from.
stage Pixel warp(Image in, int x, int y,
                 float swirl,  // = 90 [-720, 720] Degrees of turn at the middle, fading to none at the nearer edge
                 float angle,  // = 0 [-180, 180] Degrees anticlockwise
                 float zoom,   // = 1 [0.1, 10] Over 1 enlarges
                 float2 shift  // = (0 0) Pixels to the right and down
) {
    const float middle_x = 0.5f * (in.width - 1), middle_y = 0.5f * (in.height - 1);
    const float u = (x - middle_x - shift.x) / zoom, v = (y - middle_y - shift.y) / zoom;
    const float nearness = saturate(1.0f - sqrt(u * u + v * v) * (2.0f / min(in.width, in.height)));
    const float turns = (angle + swirl * nearness * nearness) / 360;

    // sine() is approximate. Normalising (c, s) makes rotations by multiples of 90 degrees exact.
    const float s = sine(turns), c = sine(turns + 0.25f), size = sqrt(s * s + c * c);
    return bilinear_at(in, middle_x + c / size * u - s / size * v, middle_y + s / size * u + c / size * v);
}
