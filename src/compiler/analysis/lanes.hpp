#pragma once

#include "language/pass.hpp"

namespace cleave {

/// Whether a pixel function means the same when its `Pixel` holds several neighbours in a row: it uses x only
/// to say where to read, and no pixel steers a branch, indexes an array or is taken apart. In doubt, no.
bool treats_pixels_alike(const Pass& pass, Format pixel);

}  // namespace cleave
