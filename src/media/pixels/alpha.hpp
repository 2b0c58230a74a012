#pragma once

#include <array>
#include <cmath>

#include "core/image/image.hpp"

// Converts between straight alpha, which an Image has, and the premultiplied alpha that some files have.
namespace cleave {

/// Converts premultiplied RGBA to straight alpha. Pixels whose alpha is 0 keep their colour.
inline void divide_by_alpha(Image& image) {
    for (std::size_t i = 0; i < image.values.size(); i += 4) {
        float* pixel = &image.values[i];
        for (int c = 0; c < 3 && pixel[3] != 0; ++c) pixel[c] /= pixel[3];
    }
}

/// Returns whether alpha is 1, within rounding. A filter's weights rarely sum to exactly 1, and that error
/// must not change the colours.
inline bool is_solid(float alpha) {
    return std::abs(alpha - 1) < 1e-6f;
}

/// Returns an RGBA pixel's colour multiplied by its alpha, which is also how it looks over black. Nothing is
/// clamped.
inline std::array<float, 3> times_alpha(const float* pixel) {
    if (pixel[3] == 0) return {};
    const float alpha = is_solid(pixel[3]) ? 1 : pixel[3];
    return {pixel[0] * alpha, pixel[1] * alpha, pixel[2] * alpha};
}

}  // namespace cleave
