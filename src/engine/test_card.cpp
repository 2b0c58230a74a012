#include "engine/test_card.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>
#include <utility>

namespace cleave {
namespace {

using Colour = std::array<float, 3>;

constexpr float full_turn = 2 * std::numbers::pi_v<float>;

Colour hue(float turns, float strength) {
    const auto wave = [&](float phase) { return 0.55f + strength * std::cos(full_turn * (turns - phase)); };
    return {wave(0), wave(1.0f / 3), wave(2.0f / 3)};
}

Colour grey(float level) {
    return {level, level, level};
}

/// `u` and `v` run from 0 to 1. Shapes are measured in units of the picture's height, so that circles stay
/// round.
Colour colour_at(float u, float v, float aspect) {
    const float x = (u - 0.5f) * aspect, y = v - 0.44f, radius = std::hypot(x, y), side = std::abs(x) - 0.6f;
    if (radius < 0.2f) return grey(0.5f + 0.45f * std::cos(1900 * radius * radius));
    if (radius > 0.215f && radius < 0.34f)
        return hue(std::floor(12 * std::atan2(y, x) / full_turn) / 12, 0.42f);
    if (x < 0 && std::max(std::abs(side), std::abs(y)) < 0.18f)
        return static_cast<int>(std::floor(side / 0.045f) + std::floor(y / 0.045f)) % 2 == 0
                   ? Colour{0.96f, 0.92f, 0.82f}
                   : Colour{0.1f, 0.12f, 0.2f};
    if (x > 0 && std::hypot(side, y) < 0.2f)
        return std::sin(18 * std::atan2(y, side)) > 0 ? Colour{0.98f, 0.76f, 0.2f}
                                                      : Colour{0.12f, 0.08f, 0.2f};
    if (v > 0.84f && v < 0.92f && u > 0.06f && u < 0.94f)
        return grey(std::floor(12 * (u - 0.06f) / 0.88f) / 11);
    return {0.06f + 0.62f * u * v + 0.12f * u, 0.1f + 0.3f * v * (1 - 0.6f * u),
            0.24f + 0.3f * v - 0.1f * u * v};
}

}  // namespace

Input test_card(Size size) {
    const auto width = static_cast<float>(size.width), height = static_cast<float>(size.height);
    Image image{size, 4, 8};
    image.values.reserve(4 * size.area());
    std::minstd_rand random;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const int from_edge = std::min({x, y, size.width - 1 - x, size.height - 1 - y});
            const Colour colour = from_edge < 3 && (x + 2 * y) / 9 % 2 == from_edge % 2
                                      ? hue(static_cast<float>(x + 3 * y) / 97, 0.4f)
                                      : colour_at((static_cast<float>(x) + 0.5f) / width,
                                                  (static_cast<float>(y) + 0.5f) / height, width / height);
            const auto grain = static_cast<float>(random() % 7) - 3;
            for (const float value : colour)
                image.values.push_back(std::clamp(std::round(255 * value) + grain, 0.0f, 255.0f) / 255);
            image.values.push_back(1);
        }
    }
    return {.name = "test card", .image = ImageHandle(std::move(image)), .is_sample = true};
}

}  // namespace cleave
