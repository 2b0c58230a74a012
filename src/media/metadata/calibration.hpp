#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/image/image.hpp"

namespace cleave {

/// The physical size of a picture's pixels, and their position on a map.
struct Calibration {
    using Tag = std::variant<std::vector<double>, std::vector<std::uint16_t>, std::string>;

    Size size;                                  ///< The size of the picture that this describes.
    double pixel_width = 0, pixel_height = 0;   ///< These are 0 if unknown.
    std::string unit;                           ///< "inch", "cm", a microscope's own unit, or empty.
    std::map<std::uint32_t, Tag> georeference;  ///< The GeoTIFF tags, by number.

    /// The value that GDAL's no-data tag gives for missing pixels. For a picture it is a fraction of white.
    /// For a grid it is NaN, because the reader has turned those pixels into NaN.
    std::optional<double> no_data;

    /// Returns whether TIFF's resolution tag cannot express the unit, so that it must go in the image
    /// description.
    bool has_unusual_unit() const { return !unit.empty() && unit != "inch" && unit != "cm"; }
};

}  // namespace cleave
