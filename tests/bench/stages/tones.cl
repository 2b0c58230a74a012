// Five pointwise stages, as a user would write them.
//@ format = 1

stage Pixel gain(Image in, int x, int y,
                 float factor  // = 1.1
) {
    const Pixel p = at(in, x, y);
    return keep_alpha(factor * p, p);
}

stage Pixel contrast(Image in, int x, int y,
                     float slope  // = 1.2
) {
    const Pixel p = at(in, x, y);
    return keep_alpha((p - 0.5f) * slope + 0.5f, p);
}

stage Pixel clip(Image in, int x, int y) {
    return saturate(at(in, x, y));
}

stage Pixel curve(Image in, int x, int y) {
    const Pixel p = at(in, x, y);
    return keep_alpha(p * p * (3.0f - 2.0f * p), p);
}

stage Pixel invert(Image in, int x, int y) {
    const Pixel p = at(in, x, y);
    return keep_alpha(1.0f - p, p);
}
