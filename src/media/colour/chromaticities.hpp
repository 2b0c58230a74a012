#pragma once

#include "media/colour/profile.hpp"

// Files of linear light name their colours by chromaticities, and not by a profile.
namespace cleave {

/// Impossible numbers give the primaries of sRGB.
ColourSpace linear_space(const Chromaticities& chromaticities);

/// `space` is linear light.
Chromaticities chromaticities_of(const ColourSpace& space);

}  // namespace cleave
