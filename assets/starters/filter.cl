// This is a pixel stage. It returns one pixel, and cleave writes the
// kernel around it. The window follows your edits.

//@ format = 1
//@ about = "Sharpens, then tints"

// Colours are (red, green, blue, alpha), from 0 to 1. The comment beside
// a parameter gives its default, range and meaning. You may also ask for
// `float time`, `int width`, `int height`, or a second Image.
stage float4 STARTER(Image in, int x, int y,
                     float amount,  // = 1 [0, 5] How strongly to sharpen
                     float3 tint,   // = #fff0dc The colour of the light
                     bool invert    // = off Make a negative
) {
    const float4 here = colour_at(in, x, y);
    const float4 around = (colour_at(in, x - 1, y) +
                           colour_at(in, x + 1, y) +
                           colour_at(in, x, y - 1) +
                           colour_at(in, x, y + 1)) / 4;

    float3 colour = (here + amount * (here - around)).xyz * tint;
    if (invert) colour = 1 - colour;
    return (float4)(colour, here.w);
}
