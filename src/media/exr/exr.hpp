#pragma once

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"
#include "platform/files.hpp"

// OpenEXR, through its own library. Errors give only the cause.
namespace cleave {

bool is_exr(std::string_view head);

/// The display window of the main picture, or of the layer or channel that `choice` names, with straight
/// alpha. A channel that is taken alone is as stored.
DecodedImage decode_exr(const InputFile& file, std::string_view choice);

/// Y, RGB or premultiplied RGBA, from linear light. They are floats, or half floats at a depth of 16.
std::string encode_exr(const Image& image, const Encoding& encoding);

}  // namespace cleave
