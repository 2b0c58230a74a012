// The code of <currents.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
stage float currents(int x, int y, int width, int height, float time,
                     float speed,  // = 1 [0, 4] How fast it flows
                     float zoom,   // = 1 [0.25, 4] Larger shows less of the field
                     float swirl   // = 1 [0, 2] How strongly the currents fold it
) {
    const float t = 0.03f * speed * time;
    const float scale = 1.0f / (zoom * height);
    float u = (x + 0.5f - 0.5f * width) * scale, v = (y + 0.5f - 0.5f * height) * scale;
    float frequency = 0.62f;
#pragma unroll
    for (int pass = 0; pass < 6; ++pass) {
        const float push = 0.155f * swirl / frequency;
        u += push * sine(frequency * v + t * (1.0f + 0.31f * pass) + 0.37f * pass);
        const float turned = 0.28f * u + 0.96f * v;
        v = 0.28f * v - 0.96f * u;
        u = turned;
        frequency *= 1.38f;
    }
    return 0.62f * sine(0.8f * u + 0.7f * t) + 0.3f * sine(1.3f * v - t) + 0.08f * sine(5.0f * (u + v) + 3.0f * t);
}
