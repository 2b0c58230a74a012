// The code of <luminance.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage float luminance(Image in, int x, int y) {
    return value_at(in, x, y);
}
