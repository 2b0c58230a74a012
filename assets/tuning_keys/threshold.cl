// The code of <threshold.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel threshold(Image in, int x, int y,
                      float level,      // = 0.5 Values over this become 1
                      bool invert,      // = off Swap black and white
                      bool per_channel  // = off Compare red, green and blue, in place of the luminance
) {
    const Pixel here = at(in, x, y), value = per_channel ? here : grey_of(here);
    const Pixel over = value > level ? 1.0f : value <= level ? 0.0f : value;  // NaN is neither
    return keep_alpha(invert ? 1.0f - over : over, here);
}
