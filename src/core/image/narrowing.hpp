#pragma once

#include "core/image/image_view.hpp"

namespace cleave {

/// Returns a picture as 8-bit or 16-bit samples if those hold it exactly, and otherwise unchanged.
ImageHandle narrowed(Image image);

/// Returns the same pixels, with `is_opaque` set if every alpha is 1.
ImageHandle with_opacity_known(const ImageHandle& image);

}  // namespace cleave
