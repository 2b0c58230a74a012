#pragma once

#include <string_view>

#include "media/decoded_image.hpp"

// Portable float maps: grey or RGB floats of linear light, in either byte order, bottom row first.
namespace cleave {

bool is_pfm(std::string_view bytes);

/// Throws if the start of a file shows it to be too large.
void check_pfm_header(std::string_view head);

DecodedImage decode_pfm(std::string_view bytes);

/// It has no alpha, so it shows the picture over black.
std::string encode_pfm(const Image& image);

}  // namespace cleave
