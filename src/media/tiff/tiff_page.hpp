#pragma once

#include "core/strings.hpp"
#include "media/pixels/narrowing.hpp"
#include "media/tiff/tiff_handle.hpp"

// The pixels of the page that libtiff is on.
namespace cleave {

/// Every channel of a page that holds more than one picture's: a satellite's bands, say. Else nothing.
/// Only those of a picture in colour, or with alpha, have names.
Strings bands_in_page(const TiffHandle& tiff);

/// Unsigned samples of up to 16 bits are a picture, and others a grid. CMYK and Lab become sRGB.
/// `band` picks one channel alone.
/// `stored`, unless empty, stands in for the page's own uncompressed pixels.
Image decode_page(const TiffHandle& tiff, std::optional<std::size_t> band, Narrowing& narrow,
                  std::string_view stored = {});

/// The page's pixels, decompressed, for `decode_page` to take band after band from. Empty if its bands do not
/// share their strips or tiles, or are too large or too odd to keep so.
std::string interleaved_pixels(const TiffHandle& tiff);

}  // namespace cleave
