// This stage is an unsharp mask. It computes in + amount * (in - blurred).

//@ format = 1
//@ about = "Sharpens, by adding what a Gaussian blur would take away"
//@ across.reach = "4 * sigma"
//@ gaussian.reach = "4 * sigma"
//@ units = "input"

// Including the Gaussian's file adds its passes `across` and `gaussian`, and their parameter `sigma`.
#include <gaussian.cl>

stage Pixel unsharp(Image gaussian, Image in, int x, int y,
                    float amount,    // = 1 [0, 10] How much of the detail to add
                    float threshold  // = 0 Detail fainter than this is left alone, so that noise is too
) {
    const Pixel here = at(in, x, y), detail = here - at(gaussian, x, y);
    return keep_alpha(fabs(detail) < threshold ? here : here + amount * detail, here);
}
