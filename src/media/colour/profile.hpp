#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "media/decoded_image.hpp"

// Reads ICC profiles from files, and makes them for new files.
namespace cleave {

/// Sets the colour space of a decoded image from its file's profile, if there is one. A profile that is
/// damaged, or that does not match the file's channels, adds a warning instead. Floats with a linear profile
/// are marked as linear light. Set the image before calling this.
void apply_profile(DecodedImage& decoded, std::string_view profile, bool is_grey_file);

/// Returns the profile to embed in a grey or RGB file whose values are in `space`, which must not be HLG or
/// PQ. Returns an empty string for sRGB, which needs no profile.
std::string profile_for(const ColourSpace& space, bool is_grey_file);

bool is_linear_light(const ColourSpace& space);

/// The CIE x and y coordinates of white, red, green and blue, in that order.
using Chromaticities = std::array<double, 8>;
inline constexpr Chromaticities srgb_chromaticities{0.3127, 0.3290, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06};

/// Returns the space with these chromaticities and this gamma. Without a gamma, it has sRGB's curve. Invalid
/// numbers give sRGB.
ColourSpace space_of(const Chromaticities& chromaticities, std::optional<double> gamma);

}  // namespace cleave
