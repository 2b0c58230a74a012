// The code of <unsharp.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
#include <gaussian.cl>
stage Pixel unsharp(Image gaussian, Image in, int x, int y,
                    float amount,    // = 1 [0, 10] How much of the detail to add
                    float threshold  // = 0 Detail fainter than this is left alone, so that noise is too
) {
    const Pixel here = at(in, x, y), detail = here - at(gaussian, x, y);
    return keep_alpha(fabs(detail) < threshold ? here : here + amount * detail, here);
}
