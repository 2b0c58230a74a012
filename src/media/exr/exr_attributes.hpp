#pragma once

#include <ImfHeader.h>

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"

// Reads and writes the colour space, resolution and authorship attributes of an OpenEXR header.
namespace cleave {

void read_exr_attributes(const Imf::Header& header, DecodedImage& decoded);
void write_exr_attributes(const Encoding& encoding, Size size, Imf::Header& header);

}  // namespace cleave
