#pragma once

#include "media/decoded_image.hpp"

namespace cleave {

/// Remarks on what in a grid will decide its look: missing values, no variation, or a wild outlier.
void survey_grid(DecodedImage& reading);

}  // namespace cleave
