#pragma once

#include "core/image/colour_space.hpp"
#include "core/image/image.hpp"

namespace cleave {

/// Converts grey or RGBA values from one colour space to another. Alpha and NaN are unchanged. Any thread may
/// call this.
///
/// Results are clamped to 0..1 unless `to` is linear. White is 1 in linear light, and 203 cd/m² in HLG and
/// PQ. HLG and PQ highlights are compressed when `to` holds nothing brighter than white.
void convert_colour(Image& image, const ColourSpace& from, const ColourSpace& to);

}  // namespace cleave
