#pragma once

#include "core/strings.hpp"
#include "media/pixels/to_float.hpp"
#include "media/tiff/tiff_handle.hpp"

// Decodes the pixels of libtiff's current page.
namespace cleave {

/// Returns one entry per band if the page has more bands than one picture needs, as a satellite image does.
/// Otherwise the list is empty. Only the bands of a picture with colour or alpha have names.
Strings bands_in_page(const TiffHandle& tiff);

/// Decodes the page. Unsigned samples of up to 16 bits give a picture, and other samples give a grid. CMYK
/// and Lab are converted to sRGB. `band` selects a single channel. If `stored` is not empty, it is used as
/// the page's uncompressed pixels.
Image decode_page(const TiffHandle& tiff, std::optional<std::size_t> band, ToFloatConverter& to_float,
                  std::string_view stored = {});

/// Returns the page's decompressed pixels, so that `decode_page` can extract several bands without
/// decompressing again. Returns an empty string if the bands are stored separately, or if the page is too
/// large or has an unusual format.
std::string interleaved_pixels(const TiffHandle& tiff);

}  // namespace cleave
