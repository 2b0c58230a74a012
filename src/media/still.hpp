#pragma once

#include "media/reading.hpp"
#include "platform/files.hpp"

// Tells the formats of still files apart, and decodes them. Errors give only the cause.
namespace cleave {

enum class StillFormat : std::uint8_t { Npy, Pnm, Picture, Tiff, Table };

inline constexpr std::string_view unknown_format =
    "its format is unknown; cleave reads PNG, JPEG, TIFF, BMP, GIF, TGA, PSD, PIC, binary PGM and PPM, "
    "Radiance HDR, NumPy .npy, tables of numbers and, through ffmpeg, video";

/// By the file's content. Nothing for what only ffmpeg might know.
std::optional<StillFormat> still_format(const InputFile& file);

Reading decode_still(const InputFile& file, const ReadOptions& options);

/// Remarks on a grid's values, and on each option that means nothing to such a file. A video has no format.
void finish_reading(std::optional<StillFormat> format, const ReadOptions& options, Reading& reading);

}  // namespace cleave
