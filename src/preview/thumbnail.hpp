#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/image/image.hpp"

namespace cleave {

/// No thumbnail of a result is larger than this.
inline constexpr Size thumbnail_bounds{320, 200};

/// A Thumbnail is a small picture, as the screen shows it.
struct Thumbnail {
    Size size;
    std::vector<std::uint8_t> rgba;  ///< row after row, with no padding
};

/// Returns `count` rows of a picture from the row `top` on, as RGBA.
using ReadRows = std::function<Image(int top, int count)>;

/// Shrinks a picture to a thumbnail, in which each pixel is the mean of those that it covers. The picture is
/// read a few rows at a time, so it may be of any size.
Thumbnail thumbnail_of(Size picture, const ReadRows& read_rows, Size bounds = thumbnail_bounds);

}  // namespace cleave
