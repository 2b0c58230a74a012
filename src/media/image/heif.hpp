#pragma once

#include <string_view>

#include "media/decoded_image.hpp"

// Reads HEIC and AVIF with libheif. Errors give only the cause.
namespace cleave {

bool is_heif(std::string_view head);

/// Returns whether the file is an animation, which is a video with a cover picture. Throws if the animation
/// has alpha, because FFmpeg would drop it.
bool is_heif_animation(std::string_view head);

/// Decodes the main picture and turns it upright. A 10-bit or 12-bit picture gets a depth of 16.
DecodedImage decode_heif(std::string_view bytes);

}  // namespace cleave
