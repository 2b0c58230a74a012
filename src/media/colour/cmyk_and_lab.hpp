#pragma once

#include <string_view>

#include "media/decoded_image.hpp"

// Converts CMYK and Lab pixels to sRGB as they are read, because kernels work only in RGB.
namespace cleave {

/// Converts four inks in 0..1 to opaque RGBA. Without a usable profile, the inks are treated as ideal: cyan
/// removes only red, and so on.
void cmyk_to_srgb(Image& image, std::string_view profile);

/// Adds a note or a warning if `cmyk_to_srgb` cannot use the profile.
void note_cmyk_profile(DecodedImage& decoded, std::string_view profile);

/// Converts pixels of L* (0..100), a*, b* and alpha to RGBA.
void lab_to_srgb(Image& image);

}  // namespace cleave
