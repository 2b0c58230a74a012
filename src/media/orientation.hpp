#pragma once

#include <string_view>

#include "core/image.hpp"

// Cameras store pixels as the sensor lay, with a tag from 1 to 8 that says which way is up.
namespace cleave {

/// The tag in the EXIF data of a JPEG, PNG or WebP; 1, for upright, if there is none.
int exif_orientation(std::string_view file);

Image upright(Image image, int orientation);

}  // namespace cleave
