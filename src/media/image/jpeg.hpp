#pragma once

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"

// JPEG, through libjpeg-turbo. Errors give only the cause.
namespace cleave {

bool is_jpeg(std::string_view head);

/// Upright and described. CMYK becomes sRGB.
DecodedImage decode_jpeg(std::string_view bytes);

/// Shows the picture over black, at quality 95 unless told. Below 90, colour has half the resolution.
std::string encode_jpeg(const Image& image, const Encoding& encoding);

}  // namespace cleave
