//@ format = 1
//@ about = "Black, but it advances the compiler's counter for a stage that is fused with it"

stage float counted_first(int x, int y) {
    // Only the driver counts across both stages, and `volatile` makes cleave give it this text instead of lanes.
    volatile int count = __COUNTER__;
    return 0 * count;
}
