// The code of <dither.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
int bayer(int x, int y) {
    const int z = x ^ y;
    return (z & 1) << 5 | (y & 1) << 4 | (z & 2) << 2 | (y & 2) << 1 | (z & 4) >> 1 | (y & 4) >> 2;
}
stage Pixel dither(Image in, int x, int y,
                   int levels  // = 2 [2, 256] In each channel, from 0 to 1
) {
    const Pixel here = at(in, x, y);
    const float steps = levels - 1;
    const Pixel rounded = floor(saturate(here) * steps + (bayer(x, y) + 0.5f) / 64) / steps;
    return keep_alpha(here == here ? rounded : here, here);
}
