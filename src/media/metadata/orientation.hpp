#pragma once

#include <string_view>

#include "core/image/image_view.hpp"

// Turns pictures upright. Cameras store pixels in the sensor's orientation, with an EXIF tag from 1 to 8 that
// says which way is up.
namespace cleave {

/// Returns the orientation in an EXIF block, or 1 (upright) if there is none.
int orientation_in(std::string_view exif);

/// Returns whether the orientation swaps width and height.
inline bool is_sideways(int orientation) {
    return orientation >= 5 && orientation <= 8;
}

/// These return the image rotated and flipped as the orientation says.
ImageView upright(ImageView view, int orientation);
Image upright(Image image, int orientation);

}  // namespace cleave
