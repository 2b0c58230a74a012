//@ format = 1
//@ about = "The frame's number, with its low byte as red and the next as green"

stage Rgba8 counter(uint frame) {
    return frame & 0xffff | 0xff000000;
}
