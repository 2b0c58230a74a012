//@ format = 1
//@ about = "Wrong on purpose: one pixel is white if it is fused with counted_first, and black if not"

stage float counted_second(Image in, int x, int y) {
    volatile int count = __COUNTER__;
    return at(in, x, y) + (x == 5 && y == 170 ? count : 0);
}
