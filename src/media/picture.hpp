#pragma once

#include <string_view>

#include "core/image.hpp"

// The formats that stb_image decodes: PNG, JPEG, BMP, GIF (its first frame), TGA, PSD and Radiance HDR.
namespace cleave {

bool is_picture(std::string_view bytes);

/// Refuses a truncated file, which stb_image alone would pad with zeros.
Image decode_picture(std::string_view bytes);

}  // namespace cleave
