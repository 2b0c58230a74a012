// This stage returns its input. It also stands in for a chain in which every stage is bypassed.

//@ format = 1
//@ about = "The input, unchanged"
//@ range = "input"
//@ depth = "input"
//@ units = "input"

stage Pixel copy(Image in, int x, int y) {
    return at(in, x, y);
}
