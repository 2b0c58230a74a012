//@ format = 1
//@ about = "A ramp from 0 to 1 that rises with time, and declares no range"

stage float ramp(int x, int width, float time) {
    return x / (width - 1.0f) + time;
}
