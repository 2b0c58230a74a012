#include <algorithm>
#include <array>

#include "lessons/baselines/functions.hpp"

namespace cleave::host {
namespace {

void clamped_mean(const Picture& in, int x, int y, int radius, float* to) {
    std::array<float, rgba> sum{};
    for (int dy = -radius; dy <= radius; ++dy) {
        const int row = std::clamp(y + dy, 0, in.height - 1);
        for (int dx = -radius; dx <= radius; ++dx) {
            const float* from = pixel(in, std::clamp(x + dx, 0, in.width - 1), row);
            for (int c = 0; c < rgba; ++c) sum[c] += from[c];
        }
    }
    const auto side = static_cast<float>(2 * radius + 1);
    for (int c = 0; c < rgba; ++c) to[c] = sum[c] / (side * side);
}

/// Returns the row or column of border line `k`. The border is the first and the last `radius` lines of a
/// side.
int border_line(int k, int side, int radius) {
    return k < radius ? k : side - 2 * radius + k;
}

}  // namespace

void border_strips(const Call& call) {
    const Picture &in = colour_input(call), &out = call.out;
    const int r = whole_number(call, "radius", 1, 64);
    const int w = in.width, h = in.height;
    if (out.width != w + h || out.height != 2 * r)
        throw Error(
            "it needs an output of {}x{}, the input's width plus its height by twice the radius, not {}x{}",
            w + h, 2 * r, out.width, out.height);
    for (int k = 0; k < 2 * r; ++k) {
        const int row = border_line(k, h, r);
        const int column = border_line(k, w, r);
        for (int i = 0; i < w + h; ++i) {
            const int x = i < w ? i : column;
            const int y = i < w ? row : i - w;
            clamped_mean(in, x, y, r, pixel(out, i, k));
        }
    }
}

}  // namespace cleave::host
