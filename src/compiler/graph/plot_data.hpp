#pragma once

#include <memory>

#include "compiler/graph/units.hpp"
#include "core/image/image.hpp"
#include "core/image/series.hpp"

namespace cleave {

/// What a stage with axes draws, as far as that is known before any value is.
struct PlotData {
    Size picture;
    int length = 1;   ///< of the row that it is given
    int samples = 1;  ///< in the row that this was resampled from, or else in itself

    std::shared_ptr<const Series> series;  ///< if those samples are a table's
    Units units;
};

}  // namespace cleave
