#pragma once

#include <filesystem>

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"
#include "media/pixels/image_bands.hpp"

// Reads and writes still images. Failures throw an Error that names the file and the cause. Any thread may
// call these functions.
namespace cleave {

/// Reads a picture, an array or a table. The file's content decides the format, not its name.
///
/// Pictures of up to 16 bits are scaled to 0..1 and turned upright, with no colour conversion. Other numbers
/// keep their values. Grey without alpha has one channel, colour has four, and data two to four. A TIFF gives
/// its first page, unless the options choose another.
DecodedImage read_still(const std::filesystem::path& path, const ReadOptions& options = {});

/// Replaces the file atomically, in the format that its extension names (in any letter case).
///
/// `.png` and `.tif` are clamped and rounded to 8 or 16 bits, and NaN becomes transparent. `.npy`, and `.tif`
/// at depth 32, hold unclamped floats. Colours are converted only if the format cannot store their colour
/// space. Data and exact integers are written whole to `.npy`, `.tif` and `.exr`; other formats refuse data.
void write_image(const std::filesystem::path& path, const Image& image, const Encoding& encoding = {});

/// Does the same for a picture that may come in several bands, if `takes_bands` holds for the format.
void write_image_in_bands(const std::filesystem::path& path, const ImageBands& image,
                          const Encoding& encoding);

/// Throws if `write_image` would reject the extension or could not write to the path. Call it before long
/// work.
void require_writable_image(const std::filesystem::path& path);

}  // namespace cleave
