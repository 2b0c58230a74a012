//@ format = 1
//@ about = "The first input less a multiple of the second"

stage float subtract(Image first, Image second, int x, int y,
                     float gain  // = 1 [0, 4] Of the second
) {
    return value_at(first, x, y) - gain * value_at(second, x, y);
}
