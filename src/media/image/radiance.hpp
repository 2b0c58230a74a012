#pragma once

#include <string_view>

#include "media/decoded_image.hpp"

// Radiance HDR: linear light as three bytes and a shared exponent. stb_image reads only one of its eight
// orientations, and not its primaries.
namespace cleave {

bool is_radiance(std::string_view bytes);

/// Throws if the start of a file shows it to be too large.
void check_radiance_header(std::string_view head);

DecodedImage decode_radiance(std::string_view bytes);

/// Over black. Values are kept to 8 significant bits, and those below 0 become 0.
std::string encode_radiance(const Image& image);

}  // namespace cleave
