#pragma once

#include <filesystem>

#include "media/decoded_image.hpp"
#include "media/encoding.hpp"

// Pictures and grids in files. Failures throw an Error that names the file and the cause.
// Safe to call from any thread.
namespace cleave {

/// Reads a picture, an array or a table, whatever the file's name: its content decides the format.
///
/// Pictures of up to 16 bits load as 0..1, as stored and upright; all else keeps its values. Grey without
/// alpha has one channel, and colour four. Of a TIFF's pages it reads the first, or the one asked for.
DecodedImage read_still(const std::filesystem::path& path, const ReadOptions& options = {});

/// Replaces the file in one step, in the format that its extension names, in any letter case.
///
/// `.png` and `.tif` are clamped and rounded to 8 or 16 bits, and NaN is transparent. A `.tif` of depth 32,
/// and `.npy`, are unclamped floats. Colours are converted only if the format cannot hold their space.
void write_image(const std::filesystem::path& path, const Image& image, const Encoding& encoding = {});

/// Throws if `write_image` would not know the extension or could not write there. Call before long work.
void require_writable_image(const std::filesystem::path& path);

}  // namespace cleave
