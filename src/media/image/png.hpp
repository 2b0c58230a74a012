#pragma once

#include <string>

#include "media/encoding.hpp"

namespace cleave {

/// A PNG of 8 or 16 bits, clamped and rounded to nearest, and compressed for speed rather than size.
/// A pixel with any NaN is transparent black. One channel gives grey, with alpha only if it has a NaN.
std::string encode_png(const Image& image, const Encoding& encoding);

}  // namespace cleave
