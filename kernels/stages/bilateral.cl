// This stage is a bilateral filter. A neighbour's weight is a Gaussian of its distance times a Gaussian of its
// difference in value, so pixels across an edge hardly count.

//@ format = 1
//@ about = "Smooths but keeps edges: a mean of the neighbours that are near, and alike in value"
//@ reach = "radius"

stage Pixel bilateral(Image in, int x, int y,
                      int radius,         // = 4 [0, 16] Of the disc of neighbours, in pixels
                      float sigma_space,  // = 3 [0.1, 16] Neighbours count less from this far away
                      float sigma_color   // = 0.1 Neighbours count less from this much of a difference
) {
    const float per_space = -0.5f / (sigma_space * sigma_space);
    const float per_colour = -0.5f / fmax(sigma_color * sigma_color, 1e-30f);
    const Pixel here = at(in, x, y);
    Pixel sum = 0.0f, total = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const int distance2 = dx * dx + dy * dy;
            if (distance2 > radius * radius) continue;
            const Pixel other = at(in, x + dx, y + dy), unlike = channel_mean(fabs(other - here));
            const Pixel weight = alpha_of(other) * exp(unlike * unlike * per_colour + distance2 * per_space);
            sum += weight * (other - here);
            total += weight;
        }
    }
    return keep_alpha(total == 0.0f ? here : here + sum / total, here);
}
