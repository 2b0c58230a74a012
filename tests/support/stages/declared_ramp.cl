//@ format = 1
//@ about = "A ramp from 0 to 1 that declares a wider range"
//@ range = [-1, 3]

stage float declared_ramp(int x, int width) {
    return x / (width - 1.0f);
}
