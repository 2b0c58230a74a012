#pragma once

#include "core/strings.hpp"
#include "media/decoded_image.hpp"
#include "media/tiff/tiff_handle.hpp"

// Reads and writes the TIFF tags for physical measurements: resolution, GeoTIFF's tags, and GDAL's tags.
namespace cleave {

Calibration read_calibration(const TiffHandle& tiff);
std::optional<double> read_no_data(const TiffHandle& tiff);
void write_no_data(const TiffHandle& tiff, double mark);

/// Returns one name per band. A band that GDAL did not name gets an empty name.
Strings read_band_names(const TiffHandle& tiff, std::size_t bands);
void write_band_names(const TiffHandle& tiff, const Strings& names);

/// Writes the calibration, rescaled for a picture of `size` that covers the same area.
void write_calibration(const TiffHandle& tiff, const Calibration& calibration, Size size);

}  // namespace cleave
