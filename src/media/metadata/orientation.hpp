#pragma once

#include <string_view>

#include "core/image/image.hpp"

// Cameras store pixels as the sensor lay, with a tag from 1 to 8 that says which way is up.
namespace cleave {

/// The tag in a block of EXIF; 1, for upright, if there is none.
int orientation_in(std::string_view exif);

inline bool is_sideways(int orientation) {
    return orientation >= 5 && orientation <= 8;
}

Image upright(Image image, int orientation);

}  // namespace cleave
