#pragma once

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"
#include "platform/files.hpp"

// Reads and writes OpenEXR files with the OpenEXR library. Errors give only the cause.
namespace cleave {

bool is_exr(std::string_view head);

/// Decodes the display window of the main picture, or of the layer or channel that `choice` names. Alpha
/// becomes straight. A channel that is chosen alone keeps its stored values. If `as_data` is true, a
/// layer of several channels is read as data, whatever their names.
DecodedImage decode_exr(const InputFile& file, std::string_view choice, bool as_data = false);

/// Encodes linear light as Y, RGB or premultiplied RGBA. Samples are floats, or half floats at depth 16.
/// Data is stored unchanged as the floats X, Y, Z and W, and integers as Y. Both refuse depth 16.
std::string encode_exr(const Image& image, const Encoding& encoding);

}  // namespace cleave
