#pragma once

#include "core/image/colour_space.hpp"
#include "core/image/image.hpp"

namespace cleave {

/// Changes grey or RGBA values so that they mean the same colour in `to`. Alpha is untouched, and NaN stays.
/// Safe to call from any thread.
///
/// Results are clamped to 0..1 unless `to` is linear. White is 1 in linear light, and 203 cd/m² in HLG and
/// PQ. The highlights of those two are compressed to fit a space that ends at white.
void convert_colour(Image& image, const ColourSpace& from, const ColourSpace& to);

}  // namespace cleave
