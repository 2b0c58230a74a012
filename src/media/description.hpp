#pragma once

#include <memory>

#include "core/image/colour_space.hpp"
#include "core/image/series.hpp"
#include "media/metadata/calibration.hpp"
#include "media/metadata/metadata.hpp"
#include "media/pixels/stored_numbers.hpp"

namespace cleave {

/// Everything that a file says about its pixels. Writers copy it into files that are made from those pixels.
struct ImageDescription {
    ColourSpace colour;
    Metadata metadata;
    Calibration calibration;
    StoredNumbers numbers;
    std::shared_ptr<const Series> series;  ///< Set for a table whose last or only column can be plotted.
    /// If true, colour with an alpha of 0 is added light, as in OpenEXR, rather than hidden.
    bool glows_where_clear = false;
};

}  // namespace cleave
