#include "lessons/baselines/functions.hpp"

namespace cleave::host {
namespace {

/// Returns the position of a pixel's centre along a side, from -0.5 to 0.5.
float centred(int place, int side) {
    return (static_cast<float>(place) + 0.5f) / static_cast<float>(side) - 0.5f;
}

}  // namespace

void vignette(const Call& call) {
    const Picture &in = matching_input(call), &out = call.out;
    const int width = out.width, height = out.height;
    const auto strength = static_cast<float>(call.number("strength"));
    const auto shade = [&](int x, int y) {
        const float u = centred(x, width), v = centred(y, height);
        const float d = 1 + strength * (u * u + v * v);
        const float gain = 1 / (d * d);
        const float* from = pixel(in, x, y);
        float* to = pixel(out, x, y);
        for (int c = 0; c < 3; ++c) to[c] = from[c] * gain;
        to[3] = from[3];
    };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) shade(x, y);
    }
}

void contrast(const Call& call) {
    const Picture &in = matching_input(call), &out = call.out;
    const int steps = whole_number(call, "steps", 1, 4096);
    const float rate = 2 / static_cast<float>(steps);
    const std::ptrdiff_t count = out.width * rgba;
    // Working a row at a time keeps the row in the cache, and lets the innermost loop vectorise.
    for (int y = 0; y < out.height; ++y) {
        const float* from = pixel(in, 0, y);
        float* to = pixel(out, 0, y);
        for (int step = 0; step < steps; ++step) {
            for (std::ptrdiff_t i = 0; i < count; ++i) {
                const float v = from[i];
                to[i] = v + rate * v * (1 - v) * (2 * v - 1);
            }
            from = to;
        }
    }
}

}  // namespace cleave::host
