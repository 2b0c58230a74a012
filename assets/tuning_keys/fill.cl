// The code of <fill.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage Rgba8 fill(float level  // = 0.5 [0, 1] From black to white
) {
    return rgba8(level, level, level, 1.0f);
}
