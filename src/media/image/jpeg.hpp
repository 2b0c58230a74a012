#pragma once

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"
#include "media/pixels/image_bands.hpp"

// Reads and writes JPEG with libjpeg-turbo. Errors give only the cause.
namespace cleave {

bool is_jpeg(std::string_view head);

/// Decodes the picture with its metadata, and turns it upright. CMYK is converted to sRGB.
DecodedImage decode_jpeg(std::string_view bytes);

/// Encodes the picture composited over black. The default quality is 95. Below 90, chroma has half the
/// resolution.
std::string encode_jpeg(const ImageBands& image, const Encoding& encoding);

}  // namespace cleave
