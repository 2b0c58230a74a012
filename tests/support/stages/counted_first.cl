//@ format = 1
//@ about = "Black, but it advances the compiler's counter for a stage that is fused with it"

stage float counted_first(int x, int y) {
    return 0 * __COUNTER__;
}
