#pragma once

#include <string_view>

#include "media/decoded_image.hpp"

// Colours that are not stored as RGB. Kernels know only RGB, so these become sRGB as they are read.
namespace cleave {

/// From four inks in 0..1 to opaque RGBA. Without a usable profile, each ink just takes away its opposite.
void cmyk_to_srgb(Image& image, std::string_view profile);

/// Says so if `cmyk_to_srgb` could not go through the profile.
void remark_on_cmyk(DecodedImage& reading, std::string_view profile);

/// From L* in 0..100, a*, b* and alpha.
void lab_to_srgb(Image& image);

}  // namespace cleave
