#pragma once

#include "media/decoded_image.hpp"

namespace cleave {

/// Adds notes and warnings about what will affect how a grid looks: missing values, no variation, or an
/// extreme outlier. For data, it notes only missing values.
void note_grid_problems(DecodedImage& decoded);

}  // namespace cleave
