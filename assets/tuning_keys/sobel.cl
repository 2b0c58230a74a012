// The code of <sobel.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel sobel(Image in, int x, int y,
                  int direction,  // = magnitude [magnitude, x, y] The gradient's length, or one part of it
                  float scale     // = 1 [0, 16] Multiplies the result; 0.125 gives the slope per pixel
) {
    const Pixel here = at(in, x, y);
    const Pixel falling = at(in, x + 1, y + 1) - at(in, x - 1, y - 1);
    const Pixel rising = at(in, x + 1, y - 1) - at(in, x - 1, y + 1);
    const Pixel dx = falling + rising + 2.0f * (at(in, x + 1, y) - at(in, x - 1, y));
    const Pixel dy = falling - rising + 2.0f * (at(in, x, y + 1) - at(in, x, y - 1));
    const Pixel edge = direction == 1 ? dx : direction == 2 ? dy : sqrt(dx * dx + dy * dy);
    return keep_alpha(here == here ? scale * edge : here, here);
}
