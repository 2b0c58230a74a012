#pragma once

#include <memory>

#include "compiler/graph/units.hpp"
#include "core/image/image.hpp"
#include "core/image/series.hpp"

namespace cleave {

/// Describes what a stage with axes plots, as far as that is known before any pixel is computed.
struct PlotData {
    Size picture;
    int length = 1;   ///< the length of the row that the stage reads
    int samples = 1;  ///< the length of that row before any resampling

    std::shared_ptr<const Series> series;  ///< set if the samples come from a table
    Units units;
};

}  // namespace cleave
