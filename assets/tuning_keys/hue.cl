// The code of <hue.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Pixel hue(Image in, int x, int y,
                float angle,      // = 60 [-180, 180] In degrees; 120 turns red to green
                float saturation  // = 1 [0, 4] 0 leaves only the luminance
) {
    const float half_sine = sine(angle / 720), mixed = 2.0f / 3 * half_sine * half_sine;
    const float turned = sine(angle / 360) * 0.57735027f;  // over sqrt(3)
    const Pixel here = at(in, x, y), next = next_channel(here), previous = next_channel(next);
    const Pixel colour = here + (mixed - turned) * (next - here) + (mixed + turned) * (previous - here);
    return keep_alpha(colour + (saturation - 1.0f) * (colour - grey_of(colour)), here);
}
