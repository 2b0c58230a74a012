// This stage combines two pictures with one of the usual blend modes, and takes the alpha of both into account.

//@ format = 1
//@ about = "Combines two pictures: fades from one to the other, or lays the second over the first"

// `mode` is an index into the list of choices in the declaration of `blend`.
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
    // If the base has one channel, Pixel has no alpha even for the top picture, so we read that alpha separately.
    const Pixel opacity = alpha_at(top, x, y);
    const Pixel a = at(base, x, y), b = opacity == 0.0f ? 0.0f : at(top, x, y);
    const Pixel cover = amount * opacity, faded = opacity != alpha_of(b) ? cover : amount;
    if (mode == 0) return unpremultiply((1.0f - faded) * premultiply(a) + faded * premultiply(b));

    // The blend mode applies where the base is opaque. Where the base is transparent, the top picture is unchanged.
    const Pixel layer = (1.0f - alpha_of(a)) * b + alpha_of(a) * combine(mode, a, b);
    return unpremultiply((1.0f - cover) * premultiply(a) + cover * keep_alpha(layer, (Pixel)1.0f));
}
