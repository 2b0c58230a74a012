#pragma once

#include "media/narrowing.hpp"
#include "media/tiff_handle.hpp"

// The pixels of the page that libtiff is on.
namespace cleave {

/// How many channels the page holds that are not the parts of one colour: a satellite's bands, say.
std::size_t bands_in_page(const TiffHandle& tiff);

/// Unsigned samples of up to 16 bits are a picture, and others a grid. Where there are several bands,
/// `band` picks one. `stored`, unless empty, stands in for the page's own uncompressed pixels.
Image decode_page(const TiffHandle& tiff, std::size_t band, Narrowing& narrow, std::string_view stored = {});

}  // namespace cleave
