#pragma once

#include <array>
#include <optional>

#include "media/encoding.hpp"
#include "media/metadata/exif.hpp"

namespace cleave {

/// The metadata to write to a new file: the parts that are still true and are not private. Not every format
/// stores every part, so the author, copyright, title, description, date, camera and lens are always copied
/// into the EXIF data.
struct KeptMetadata {
    Exif exif;
    std::string xmp, iptc;
    std::map<std::string, std::string> text;   ///< Text chunks for a PNG.
    std::optional<std::array<double, 2>> dpi;  ///< Horizontal and vertical.
};

/// Returns the metadata to write with a picture of the given size.
KeptMetadata kept_metadata(const Encoding& encoding, Size size);

/// Returns the text as UTF-8. Text that is not valid UTF-8 is converted from Latin-1.
std::string utf8_or_latin1(std::string_view text);

}  // namespace cleave
