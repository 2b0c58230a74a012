#pragma once

#include "core/strings.hpp"
#include "media/decoded_image.hpp"
#include "media/tiff/tiff_handle.hpp"

// The tags that tie a TIFF's pixels to the world: resolution, GeoTIFF's, and GDAL's own.
namespace cleave {

Calibration read_calibration(const TiffHandle& tiff);
std::optional<double> read_no_data(const TiffHandle& tiff);
void write_no_data(const TiffHandle& tiff, double mark);

/// One for each band, and empty where GDAL has none.
Strings read_band_names(const TiffHandle& tiff, std::size_t bands);
void write_band_names(const TiffHandle& tiff, const Strings& names);

/// For a picture of `size` that covers the same ground.
void write_calibration(const TiffHandle& tiff, const Calibration& calibration, Size size);

}  // namespace cleave
