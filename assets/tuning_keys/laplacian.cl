// The code of <laplacian.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel laplacian(Image in, int x, int y,
                      float scale,  // = 1 [0, 16] Multiplies the result
                      float offset  // = 0 [0, 1] Added to it; 0.5 shows negative values in a picture
) {
    const Pixel here = at(in, x, y);
    const Pixel across = (at(in, x - 1, y) - here) + (at(in, x + 1, y) - here);
    const Pixel down = (at(in, x, y - 1) - here) + (at(in, x, y + 1) - here);
    return keep_alpha(scale * (across + down) + offset, here);
}
