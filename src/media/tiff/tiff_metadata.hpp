#pragma once

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"
#include "media/tiff/tiff_handle.hpp"
#include "platform/files.hpp"

// Reads and writes a TIFF's colour profile, EXIF, XMP and IPTC.
namespace cleave {

/// Returns a tag that holds raw bytes, such as the profile, or an empty view if it is absent. The view is
/// valid until libtiff moves to another page.
std::string_view bytes_tag(const TiffHandle& tiff, std::uint32_t tag);

/// Sets a decoded image's metadata, and its colour space from the current page. Set the image before calling
/// this.
void read_colour_and_metadata(const TiffHandle& tiff, const InputFile& file, DecodedImage& decoded);

/// Writes a page's profile and, on the first page only, the metadata. Call it after setting the page's other
/// tags and before writing its pixels, which must be in the `stored_space`.
void write_colour_and_metadata(const TiffHandle& tiff, const Encoding& encoding, bool is_first_page);

}  // namespace cleave
