#pragma once

#include <string_view>

#include "core/image/image.hpp"

// Reads PBM, PGM and PPM (binary or ASCII) and PAM. stb_image reads two of these, but it swaps the bytes of
// 16-bit samples and ignores the stated maximum.
namespace cleave {

bool is_pnm(std::string_view bytes);

/// Throws if the header states a size that is too large.
void check_pnm_header(std::string_view head);

/// Decodes the image, scaled so that the file's stated maximum is 1. The depth is 16 if that maximum is over
/// 255.
Image decode_pnm(std::string_view bytes);

}  // namespace cleave
