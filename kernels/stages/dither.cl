// This stage is an ordered dither. It adds an offset that depends on the pixel's position, and then rounds down.

//@ format = 1
//@ about = "Rounds to a few levels, in Bayer's 8x8 pattern so that areas keep their tone"
//@ range = [0, 1]
//@ units = "none"

// Returns the pixel's rank in Bayer's 8x8 matrix, from 0 to 63. The rank is made by interleaving the bits of x ^ y
// and y, and reversing their order.
int bayer(int x, int y) {
    const int z = x ^ y;
    return (z & 1) << 5 | (y & 1) << 4 | (z & 2) << 2 | (y & 2) << 1 | (z & 4) >> 1 | (y & 4) >> 2;
}

stage Pixel dither(Image in, int x, int y,
                   int levels,   // = 2 [2, 256] In each channel, from 0 to 1
                   float black,  // = 0% The value that becomes 0
                   float white   // = 100% The value that becomes 1
) {
    const Pixel here = at(in, x, y);
    const float steps = levels - 1;
    const Pixel tone = saturate((here - black) * (white == black ? 0.0f : 1.0f / (white - black)));
    const Pixel rounded = floor(tone * steps + (bayer(x, y) + 0.5f) / 64) / steps;
    return keep_alpha(here == here ? rounded : here, here);
}
