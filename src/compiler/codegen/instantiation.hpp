#pragma once

#include <string>

#include "language/pass.hpp"

namespace cleave {

/// A pixel function's source, made fit to share a program with others: the names that it declares and the
/// readers that it calls end in `suffix`, and `Pixel` becomes the type given, or sixteen floats of such
/// pixels if `in_lanes`. Line numbers are kept.
std::string instantiate(const Pass& pass, const std::string& suffix, Format pixel, bool in_lanes);

}  // namespace cleave
