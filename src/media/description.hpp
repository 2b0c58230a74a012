#pragma once

#include <memory>

#include "core/image/colour_space.hpp"
#include "core/image/series.hpp"
#include "media/metadata/calibration.hpp"
#include "media/metadata/metadata.hpp"
#include "media/pixels/stored_numbers.hpp"

namespace cleave {

/// What a file says of its pixels, and so what a file that is made from them can say too.
struct ImageDescription {
    ColourSpace colour;
    Metadata metadata;
    Calibration calibration;
    StoredNumbers numbers;
    std::shared_ptr<const Series> series;  ///< in a table whose last or only column is a series
};

}  // namespace cleave
