// This stage rotates each colour about the grey axis of the RGB cube, and then scales its distance from grey.

//@ format = 1
//@ about = "Turns colours around the colour wheel, and makes them stronger or weaker"

stage Pixel hue(Image in, int x, int y,
                float angle,      // = 60 [-180, 180] In degrees; 120 turns red to green
                float saturation  // = 1 [0, 4] 0 leaves only the luminance
) {
    // The rotation mixes a fraction of the other two channels into each channel.
    const float half_sine = sine(angle / 720), mixed = 2.0f / 3 * half_sine * half_sine;
    const float turned = sine(angle / 360) * 0.57735027f;  // The constant is 1 / sqrt(3).
    const Pixel here = at(in, x, y), next = next_channel(here), previous = next_channel(next);
    const Pixel colour = here + (mixed - turned) * (next - here) + (mixed + turned) * (previous - here);
    return keep_alpha(colour + (saturation - 1.0f) * (colour - grey_of(colour)), here);
}
