#pragma once

#include <optional>

#include "media/encoding.hpp"
#include "media/formats.hpp"

// Pixels are written as they are, with a profile, unless the format cannot hold their colour space.
namespace cleave {

/// The space that a file's pixels are in.
ColourSpace stored_space(OutputFormat format, const Encoding& encoding);

/// The image in that space; nothing if it is in it already. A grid, whose depth is 0 and whose file named no
/// space, is numbers and not colours, and is never converted.
std::optional<Image> converted_for(OutputFormat format, const Image& image, const Encoding& encoding);

}  // namespace cleave
