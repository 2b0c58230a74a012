#pragma once

#include <string>

#include "media/encoding.hpp"
#include "media/pixels/image_bands.hpp"

namespace cleave {

/// Encodes an 8-bit or 16-bit PNG, compressed for speed rather than size. Values are clamped and rounded to
/// nearest. A pixel with any NaN becomes transparent black. A one-channel image becomes grey, and gets alpha
/// only if it contains NaN.
std::string encode_png(const ImageBands& image, const Encoding& encoding);

}  // namespace cleave
