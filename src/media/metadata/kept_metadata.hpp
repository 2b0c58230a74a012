#pragma once

#include <array>
#include <optional>

#include "media/encoding.hpp"
#include "media/metadata/exif.hpp"

namespace cleave {

/// The metadata that a new file gets: what is still true and not private. Not every format holds every part,
/// so the author, copyright, title, description, date, camera and lens are in the EXIF wherever they came
/// from.
struct KeptMetadata {
    Exif exif;
    std::string xmp, iptc;
    std::map<std::string, std::string> text;   ///< for a PNG
    std::optional<std::array<double, 2>> dpi;  ///< across and down
};

/// For a picture of `size`.
KeptMetadata kept_metadata(const Encoding& encoding, Size size);

/// Text that is not UTF-8 already is taken as Latin-1.
std::string utf8_or_latin1(std::string_view text);

}  // namespace cleave
