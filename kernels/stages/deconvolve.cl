// This stage undoes a known blur by the method of Richardson (1972) and Lucy (1974). Each turn blurs the estimate,
// compares that with the input, and multiplies the estimate by the blurred ratio of the two.
//
//   estimate -> ratio -> deconvolve, whose result is the next turn's estimate
//@ format = 1
//@ about = "Undoes a blur by Richardson and Lucy's method; a second input gives the blur's point-spread function"
//@ bell.size = ["2 * ceil(3 * sigma) + 1", "2 * ceil(3 * sigma) + 1"]
//@ repeat = "iterations"
//@ split = "all"

// This is the point-spread function unless you give one. Its scale cancels out.
stage float bell(int x, int y, int width,
                 float sigma  // = 1.5 [0.3, 8] Of a Gaussian blur, in pixels
) {
    const float2 offset = (float2)(x, y) - width / 2;
    return exp(-0.5f * dot(offset, offset) / (sigma * sigma));
}

// Any even grey gives the same result after the first turn.
stage float estimate(Image in,
                     int iterations  // = 10 [1, 500] More recover finer detail, and amplify more noise
) {
    return 0.5f;
}

// Convolves with the point-spread function if `sign` is -1, and with its mirror image if it is 1.
float spread(Image picture, Image psf, int x, int y, int sign) {
    // If a side is even, these middles are those of SciPy's mode "same".
    const int left = sign < 0 ? (psf.width - 1) / 2 : psf.width / 2, top = sign < 0 ? (psf.height - 1) / 2 : psf.height / 2;
    float sum = 0.0f;
    for (int j = 0; j < psf.height; ++j)
        for (int i = 0; i < psf.width; ++i)
            sum += value_at(psf, i, j) * value_at(picture, x + sign * (i - left), y + sign * (j - top));
    return sum;
}

stage float ratio(Image estimate, Image in,
                  Image psf,  // = bell
                  int x, int y) {
    return value_at(in, x, y) / (spread(estimate, psf, x, y, -1) + 1e-12f);
}

stage float deconvolve(Image estimate, Image ratio, Image psf, int x, int y) {
    return value_at(estimate, x, y) * spread(ratio, psf, x, y, 1);
}
