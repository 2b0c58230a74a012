#pragma once

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"
#include "media/tiff/tiff_handle.hpp"
#include "platform/files.hpp"

// A TIFF's colour profile, EXIF, XMP and IPTC.
namespace cleave {

/// A tag that libtiff counts in bytes, such as the profile. Valid until the page changes; empty if it is
/// absent.
std::string_view bytes_tag(const TiffHandle& tiff, std::uint32_t tag);

/// Gives a reading that has its image the colour space of the page that libtiff is on, and the metadata.
void read_colour_and_metadata(const TiffHandle& tiff, const InputFile& file, DecodedImage& reading);

/// Call it for each page, after its other tags are set and before its pixels, which are in the
/// `stored_space`. Only the first page gets the metadata.
void write_colour_and_metadata(const TiffHandle& tiff, const Encoding& encoding, bool is_first_page);

}  // namespace cleave
