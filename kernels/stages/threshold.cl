// This stage compares each pixel with a level, and returns 0 or 1. Missing values stay missing.

//@ format = 1
//@ about = "White where the value is over a level, and black elsewhere"
//@ range = [0, 1]
//@ units = "none"

stage Pixel threshold(Image in, int x, int y,
                      float level,      // = 50% Values over this become 1
                      bool invert,      // = off Swap black and white
                      bool per_channel  // = off Compare red, green and blue, in place of the luminance
) {
    const Pixel here = at(in, x, y), value = per_channel ? here : grey_of(here);
    const Pixel over = value > level ? 1.0f : value <= level ? 0.0f : value;  // NaN fails both tests.
    return keep_alpha(invert ? 1.0f - over : over, here);
}
