#pragma once

#include <filesystem>

#include "core/image.hpp"

// Pictures and grids in files. Failures throw an Error that names the file and the cause.
// Safe to call from any thread.
namespace cleave {

/// Reads a picture or a NumPy array, whatever the file's name: its content decides the format.
///
/// Pictures load as 0..1, as stored, and Radiance HDR as its floats. Grey without alpha has one channel;
/// all else has four. Arrays keep their values and are N (one row), HxW, or HxWx1, 3 or 4; those of
/// uint8 or uint16 with three or four channels are pictures.
Image read_image(const std::filesystem::path& path);

/// Replaces the file in one step, in the format that its extension names, in any letter case.
///
/// `.png` is clamped and rounded to `depth` bits (8 or 16; 0 stands for 8), and NaN is transparent.
/// `.npy` is unclamped float32, HxW or HxWx4, whatever the depth.
void write_image(const std::filesystem::path& path, const Image& image, int depth);

/// Throws if `write_image` would not know the extension or could not write there. Call before long work.
void require_writable_image(const std::filesystem::path& path);

}  // namespace cleave
