// This stage estimates the gradient from differences across each pixel, smoothed with the weights 1, 2, 1.

//@ format = 1
//@ about = "Finds edges: the gradient by Sobel's 3x3 weights, channel by channel"
//@ units = "difference"

// Returns the difference between two opposite neighbours. A fully transparent neighbour counts as equal to this
// pixel, so that its hidden colour creates no edge.
Pixel change(Image in, int x, int y, int right, int down, Pixel here) {
    return visible_or(at(in, x + right, y + down), here) - visible_or(at(in, x - right, y - down), here);
}

stage Pixel sobel(Image in, int x, int y,
                  int direction,  // = magnitude [magnitude, x, y] The gradient's length, or one part of it
                  float scale     // = 1 [0, 16] Multiplies the result; 0.125 gives the slope per pixel
) {
    const Pixel here = at(in, x, y);
    const Pixel falling = change(in, x, y, 1, 1, here), rising = change(in, x, y, 1, -1, here);
    const Pixel dx = falling + rising + 2.0f * change(in, x, y, 1, 0, here);
    const Pixel dy = falling - rising + 2.0f * change(in, x, y, 0, 1, here);
    const Pixel edge = direction == 1 ? dx : direction == 2 ? dy : sqrt(dx * dx + dy * dy);
    return keep_alpha(here == here ? scale * edge : here, here);
}
