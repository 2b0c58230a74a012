// The code of <blend.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
Pixel combine(int mode, Pixel a, Pixel b) {
    if (mode == 2) return a + b;
    if (mode == 3) return a - b;
    if (mode == 4) return a * b;
    if (mode == 5) return a + b - a * b;
    if (mode == 6) return fabs(a - b);
    if (mode == 7) return lesser(a, b);
    if (mode == 8) return greater(a, b);
    return b;
}
stage Pixel blend(Image base, Image top, int x, int y,
                  int mode,     // = mix [mix, over, add, subtract, multiply, screen, difference, darken, lighten]
                  float amount  // = 0.5 [0, 1] How much the second picture counts
) {
    const Pixel a = at(base, x, y), b = at(top, x, y);
    if (mode == 0) return unpremultiply((1.0f - amount) * premultiply(a) + amount * premultiply(b));
    const Pixel layer = (1.0f - alpha_of(a)) * b + alpha_of(a) * combine(mode, a, b);
    const Pixel cover = amount * alpha_of(b);
    return unpremultiply((1.0f - cover) * premultiply(a) + cover * keep_alpha(layer, (Pixel)1.0f));
}
