#pragma once

#include <ImfHeader.h>

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"

// What an OpenEXR header says of a picture's colours, and of who took it and when.
namespace cleave {

void read_exr_attributes(const Imf::Header& header, DecodedImage& reading);
void write_exr_attributes(const Encoding& encoding, Size size, Imf::Header& header);

}  // namespace cleave
