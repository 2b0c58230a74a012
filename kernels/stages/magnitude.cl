// This stage takes the channels of each pixel as a vector, and gives its length.
//@ format = 1
//@ about = "The length of each pixel's vector, as one channel"

stage float magnitude(Image in, int x, int y) {
    const Pixel here = at(in, x, y), without_alpha = keep_alpha(here, (Pixel)0.0f);
    return alpha_at(in, x, y) > 0.0f ? length(without_alpha) : NAN;
}
