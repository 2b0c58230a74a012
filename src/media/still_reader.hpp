#pragma once

#include "media/decoded_image.hpp"
#include "platform/files.hpp"

// Tells the formats of still files apart, and decodes them. Errors give only the cause.
namespace cleave {

enum class StillFormat : std::uint8_t {
    Npy,
    Pnm,
    Pfm,
    Radiance,
    Exr,
    Heif,
    Webp,
    Picture,
    Ffmpeg,
    Tiff,
    Table
};

inline constexpr std::string_view unknown_format =
    "its format is unknown; cleave reads PNG, JPEG, TIFF, HEIC, AVIF, WebP, OpenEXR and other pictures, "
    "NumPy .npy, tables of numbers and, through ffmpeg, video";

/// By the file's content. Nothing for what may be a video. Throws for a format that is known and not read.
std::optional<StillFormat> still_format(const InputFile& file);

DecodedImage decode_still(const InputFile& file, const ReadOptions& options);

/// Remarks on a grid's values, and on each option that means nothing to such a file. A video has no format.
void finish_reading(std::optional<StillFormat> format, const ReadOptions& options, DecodedImage& reading);

}  // namespace cleave
