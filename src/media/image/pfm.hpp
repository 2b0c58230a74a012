#pragma once

#include <string_view>

#include "media/decoded_image.hpp"

// Reads and writes portable float maps (PFM). They hold grey or RGB floats of linear light, in either byte
// order, with the bottom row first.
namespace cleave {

bool is_pfm(std::string_view bytes);

/// Throws if the header states a size that is too large.
void check_pfm_header(std::string_view head);

DecodedImage decode_pfm(std::string_view bytes);

/// Encodes the picture composited over black, because PFM has no alpha.
std::string encode_pfm(const Image& image);

}  // namespace cleave
