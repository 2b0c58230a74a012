//@ format = 1
//@ about = "Arithmetic alone, which a CPU runs on sixteen floats at once"
//@ reach = 1

stage Pixel emboss(Image in, int x, int y,
                   float amount  // = 2 [0, 10] How strongly
) {
    const Pixel p = at(in, x, y), left = at(in, x - 1, y), right = at(in, x + 1, y);
    const Pixel slope = greater(left, right) - lesser(left, right);
    const Pixel mean = unpremultiply(0.5f * (premultiply(left) + premultiply(right)));
    const Pixel tone = power(grey_of(mean), 0.8f) * exponential(-channel_mean(p)) * alpha_of(p);
    return keep_alpha(saturate(tone + 0.1f * amount * slope + 0.05f * sine(next_channel(p))), p);
}
