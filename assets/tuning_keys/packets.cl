// The code of <packets.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
float packet(float u, float centre, float cycles, float phase) {
    const float d = 7.0f * (u - centre);
    const float bell = 1.0f / (1.0f + d * d);
    return bell * bell * sine(cycles * u + phase);
}
stage float packets(int x, int width, float time,
                    float speed,  // = 1 [0, 4] How fast the packets travel
                    float cycles  // = 9 [1, 20] Waves across the series
) {
    const float t = speed * time, u = (x + 0.5f) / width;
    const float apart = 0.3f * sine(0.045f * t + 0.2f);
    return 0.52f * packet(u, 0.5f - apart, cycles, -0.4f * t) +
           0.3f * packet(u, 0.5f + apart, 1.6f * cycles, 0.55f * t) + 0.4f * sine(1.1f * u - 0.07f * t + 0.1f);
}
