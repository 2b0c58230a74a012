// This stage converts colour to one channel. value_at() does the work, since it reads colour as luminance.

//@ format = 1
//@ about = "One channel from colour: 0.299 R + 0.587 G + 0.114 B"
//@ units = "input"

stage float luminance(Image in, int x, int y) {
    return value_at(in, x, y);
}
