// This stage computes value * gain + offset in each channel but alpha.

//@ format = 1
//@ about = "Multiplies the values by a gain, and adds an offset"

stage Pixel scale(Image in, int x, int y,
                  float gain,   // = 1 What each value is multiplied by
                  float offset  // = 0 What is then added
) {
    const Pixel here = at(in, x, y);
    return keep_alpha(here * gain + offset, here);
}
