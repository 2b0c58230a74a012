#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/image/image.hpp"

namespace cleave {

/// Where a picture's pixels lie in the world.
struct Calibration {
    using Tag = std::variant<std::vector<double>, std::vector<std::uint16_t>, std::string>;

    Size size;                                  ///< of the picture it describes
    double pixel_width = 0, pixel_height = 0;   ///< 0 if unknown
    std::string unit;                           ///< "inch", "cm", a microscope's own, or empty
    std::map<std::uint32_t, Tag> georeference;  ///< GeoTIFF's tags

    /// Where GDAL's tag marks gaps: the mark as a share of white in a picture, and NaN in a grid.
    std::optional<double> no_data;

    /// Whether TIFF's own tag cannot name the unit, so that a description must.
    bool has_unusual_unit() const { return !unit.empty() && unit != "inch" && unit != "cm"; }
};

}  // namespace cleave
