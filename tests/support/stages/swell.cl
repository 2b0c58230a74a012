//@ format = 1
//@ about = "Flat at first, and a ramp from 0 to 1 after a second"

stage float swell(int x, int width, float time) {
    return (float)x / (width - 1) * min(time, 1.0f);
}
