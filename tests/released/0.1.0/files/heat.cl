//@ format = 1
//@ gather.work_size = ["input_width", 1]

#include <random.h>

stage float start(int x, int y, int width, int height,
                  int cells  // = 20 [8, 64] Across the plate
) {
    return abs(x - width / 2) + abs(y - height / 2) < 3 ? 1.0f : 0.0f;
}

stage float spread(Image heat, int x, int y, int width, int height, float time, uint frame,
                   float2 pointer,  // = @pointer
                   float2 motion,   // = @motion
                   int button,      // = @button
                   float dt,        // = @dt
                   int turn,        // = @turn
                   int sweeps,      // = 3 [1, 8]
                   float speed      // = 0.2 [0, 0.25]
) {
    const float here = value_at(heat, x, y);
    const float around = value_at(heat, x - 1, y) + value_at(heat, x + 1, y) + value_at(heat, x, y - 1) + value_at(heat, x, y + 1);
    const bool is_under = x == (int)(pointer.x * width) && y == (int)(pointer.y * height);
    const float source = is_under ? dt * (1 + turn + button + motion.x) : x == 0 && y == 0 ? 0.01f * time + 0.001f * frame : 0;
    return here + speed * (around - 4 * here) + source;
}

stage float4 scatter(int x,
                     int count  // = 32 [8, 256]
) {
    const uint bits = random_bits(3, 0, x);
    return (float4)(((bits & 255) + 0.37f) / 256, ((bits >> 8 & 255) + 0.37f) / 256, 0.0625f, 0.03125f);
}

stage float4 drift(Image particles, int x) {
    const float4 p = colour_at(particles, x, 0);
    return (float4)(p.xy + p.zw - floor(p.xy + p.zw), p.zw);
}

kernel void gather(global const float4* particles, int particles_width, global uint* counts, int width, int height) {
    const float2 place = particles[get_global_id(0)].xy;
    const int x = place.x * width, y = place.y * height;
    if (x >= 0 && x < width && y >= 0 && y < height) atomic_inc(counts + y * width + x);
}

kernel void doubled(global const uint* counts, global float* out, int width) {
    const int i = get_global_id(1) * width + get_global_id(0);
    out[i] = 2 * counts[i];
}

stage float seed(int x, uint frame) { return 0.01f * x + frame; }

stage float4 draw(Image heat, Image counts, Image total, Image fixed, int x, int y,
                  float aspect,  // = @aspect
                  int steps      // = @step
) {
    return (float4)(value_at(heat, x, y), value_at(counts, x, y), value_at(total, 0, 0) + value_at(fixed, x, 0), x == 0 ? aspect : steps);
}
