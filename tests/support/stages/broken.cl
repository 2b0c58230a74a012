//@ format = 1
//@ about = "Wrong on purpose: it does not build"

stage Pixel broken(Image in, int x, int y) {
    const Pixel here = at(in, x, y);
    return here * undeclared_gain;
}
