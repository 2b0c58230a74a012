// The code of <copy.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel copy(Image in, int x, int y) {
    return at(in, x, y);
}
