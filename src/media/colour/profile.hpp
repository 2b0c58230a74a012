#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "media/decoded_image.hpp"

// ICC profiles, on their way out of files and into them.
namespace cleave {

/// Gives a reading that has its image the profile that its file held, if any. One that is damaged, or for
/// other channels than the file's, gets a warning instead. Floats with a linear profile become linear light.
void take_profile(DecodedImage& reading, std::string_view profile, bool is_grey_file);

/// The profile that a file of grey, or else of RGB, needs for values in `space`, which is not HLG or PQ.
/// Empty for sRGB, which needs none.
std::string profile_for(const ColourSpace& space, bool is_grey_file);

bool is_linear_light(const ColourSpace& space);

/// The x and y of white, red, green and blue.
using Chromaticities = std::array<double, 8>;
inline constexpr Chromaticities srgb_chromaticities{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06};

/// A space whose light is its values to the power `gamma`, or else has sRGB's curve. Impossible numbers give
/// sRGB.
ColourSpace space_of(const Chromaticities& chromaticities, std::optional<double> gamma);

}  // namespace cleave
