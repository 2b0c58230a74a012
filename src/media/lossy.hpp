#pragma once

#include <string>

#include "core/image.hpp"

// The formats that stb_image_write encodes. Neither has alpha, so they show the picture over black.
namespace cleave {

/// At quality 95, with colour at full resolution.
std::string encode_jpeg(const Image& image);

/// Radiance RGBE: values above 1 are kept to 8 significant bits, and those below 0 become 0.
std::string encode_hdr(const Image& image);

}  // namespace cleave
