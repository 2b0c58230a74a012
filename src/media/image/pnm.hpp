#pragma once

#include <string_view>

#include "core/image/image.hpp"

// PBM, PGM and PPM, binary or in ASCII, and PAM. stb_image reads two of these, but swaps 16-bit samples and
// ignores the stated maximum.
namespace cleave {

bool is_pnm(std::string_view bytes);

/// Throws if the start of a file shows it to be too large.
void check_pnm_header(std::string_view head);

/// Scales the file's stated maximum to 1. The depth is 16 where that maximum is over 255.
Image decode_pnm(std::string_view bytes);

}  // namespace cleave
