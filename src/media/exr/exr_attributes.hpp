#pragma once

#include <ImfHeader.h>

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"

// Reads and writes the colour space, resolution and authorship attributes of an OpenEXR header.
namespace cleave {

void read_exr_attributes(const Imf::Header& header, DecodedImage& decoded);
void write_exr_attributes(const Encoding& encoding, Size size, Imf::Header& header);

/// Marks a file's channels as plain numbers. Their names alone would not do, because X, Y and Z are also read
/// as a picture of directions, and Y as light.
void mark_exr_as_numbers(Imf::Header& header);
bool is_exr_marked_as_numbers(const Imf::Header& header);

}  // namespace cleave
