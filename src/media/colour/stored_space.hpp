#pragma once

#include <optional>

#include "media/encoding.hpp"
#include "media/output_formats.hpp"

// Chooses the colour space of an output file. Pixels are written unchanged, with a profile, unless the format
// cannot store their colour space.
namespace cleave {

/// Returns the colour space that the file's pixels will have.
ColourSpace stored_space(OutputFormat format, const Encoding& encoding);

/// Returns the image converted to `stored_space`, or nothing if it needs no conversion. A grid (depth 0, with
/// no colour space in its file) holds numbers rather than colours, and is never converted.
std::optional<Image> converted_for(OutputFormat format, const Image& image, const Encoding& encoding);

}  // namespace cleave
