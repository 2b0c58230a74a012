#pragma once

#include "media/colour/profile.hpp"

// Converts between colour spaces and chromaticities, which linear-light formats store in place of an ICC
// profile.
namespace cleave {

/// Returns the linear colour space with these chromaticities. Invalid numbers give sRGB's primaries.
ColourSpace linear_space(const Chromaticities& chromaticities);

/// Returns the chromaticities of `space`, which must be linear.
Chromaticities chromaticities_of(const ColourSpace& space);

}  // namespace cleave
