#pragma once

#include <memory>
#include <string>

#include "compiler/graph/units.hpp"
#include "core/image/image.hpp"
#include "core/image/series.hpp"

namespace cleave {

/// The physical size of a picture's pixels. Its sides are 0 if it is not known.
struct PixelSize {
    double width = 0, height = 0;
    std::string unit;
};

/// Describes what a plot or a figure shows, as far as that is known before any pixel is computed.
struct PlotData {
    Size picture;
    int length = 1;   ///< the length of the row that the stage reads
    int samples = 1;  ///< the length of that row before any resampling

    std::shared_ptr<const Series> series;  ///< set if the samples come from a table
    Units units;

    // Only a figure has these.
    Size grid;                ///< the size of the framed picture before any resampling
    PixelSize pixel_size;     ///< of that grid
    bool has_values = false;  ///< the picture's colours stand for values, so a colour bar can explain them
};

}  // namespace cleave
