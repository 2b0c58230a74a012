// This stage reads nothing and writes a constant, so its time is a baseline for other stages.

//@ format = 1
//@ about = "One grey everywhere: the least time in which a device can write a picture"

stage Rgba8 fill(float level  // = 0.5 [0, 1] From black to white
) {
    return rgba8(level, level, level, 1.0f);
}
