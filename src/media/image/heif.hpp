#pragma once

#include <string_view>

#include "media/decoded_image.hpp"

// HEIC and AVIF, through libheif. Errors give only the cause.
namespace cleave {

bool is_heif(std::string_view head);

/// Whether it is an animation, which is a video with a picture to stand for it. Throws for one with alpha,
/// which FFmpeg would drop.
bool is_heif_animation(std::string_view head);

/// The main picture, upright. One of 10 or 12 bits has a depth of 16.
DecodedImage decode_heif(std::string_view bytes);

}  // namespace cleave
