// This stage computes the five-point Laplacian, which is the sum of the second differences in x and y.

//@ format = 1
//@ about = "Finds ridges and spots: the four neighbours less four times the pixel"
//@ units = "difference"
//@ needs_true_values = "offset"

// A fully transparent neighbour counts as equal to this pixel, so that its hidden colour creates no ridge.
Pixel rise(Pixel neighbour, Pixel here) {
    return visible_or(neighbour, here) - here;
}

stage Pixel laplacian(Image in, int x, int y,
                      float scale,  // = 1 [0, 16] Multiplies the result
                      float offset  // = 0 [0, 1] Added to it; 0.5 shows negative values in a picture
) {
    const Pixel here = at(in, x, y);
    const Pixel across = rise(at(in, x - 1, y), here) + rise(at(in, x + 1, y), here);
    const Pixel down = rise(at(in, x, y - 1), here) + rise(at(in, x, y + 1), here);
    return keep_alpha(scale * (across + down) + offset, here);
}
