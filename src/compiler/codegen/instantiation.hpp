#pragma once

#include <string>

#include "language/pass.hpp"

namespace cleave {

/// Returns a pixel function's source, rewritten so that it can share a program with other functions. The
/// names that it declares and the readers that it calls get `suffix`. `Pixel` becomes the type of `pixel`, or
/// float16 if `in_lanes` is set. Line numbers do not change.
std::string instantiate(const Pass& pass, const std::string& suffix, Format pixel, bool in_lanes);

}  // namespace cleave
