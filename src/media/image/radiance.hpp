#pragma once

#include <string_view>

#include "media/decoded_image.hpp"

// Reads and writes Radiance HDR, which stores linear light as three bytes and a shared exponent. stb_image is
// not used for reading, because it handles only one of the eight orientations and ignores the primaries.
namespace cleave {

bool is_radiance(std::string_view bytes);

/// Throws if the header states a size that is too large.
void check_radiance_header(std::string_view head);

DecodedImage decode_radiance(std::string_view bytes);

/// Encodes the picture composited over black. Values keep 8 significant bits, and negative values become 0.
std::string encode_radiance(const Image& image);

}  // namespace cleave
