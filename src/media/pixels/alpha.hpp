#pragma once

#include <array>
#include <cmath>

#include "core/image/image.hpp"

// An Image's alpha is straight, and some files hold colours that are already multiplied by it.
namespace cleave {

/// Makes the alpha of RGBA straight. A colour under an alpha of 0 stays as it is.
inline void divide_by_alpha(Image& image) {
    for (std::size_t i = 0; i < image.values.size(); i += 4) {
        float* pixel = &image.values[i];
        for (int c = 0; c < 3 && pixel[3] != 0; ++c) pixel[c] /= pixel[3];
    }
}

/// The sums of a filter's weights miss 1 by a little, which must not change the colours.
inline bool is_solid(float alpha) {
    return std::abs(alpha - 1) < 1e-6f;
}

/// An RGBA pixel's colour times its alpha, which is also how it looks over black. Nothing is clamped.
inline std::array<float, 3> times_alpha(const float* pixel) {
    if (pixel[3] == 0) return {};
    const float alpha = is_solid(pixel[3]) ? 1 : pixel[3];
    return {pixel[0] * alpha, pixel[1] * alpha, pixel[2] * alpha};
}

}  // namespace cleave
