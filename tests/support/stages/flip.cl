//@ format = 1
//@ about = "Upside down"

stage Pixel flip(Image in, int x, int y) {
    return at(in, x, in.height - 1 - y);
}
