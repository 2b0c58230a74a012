#pragma once

#include "media/decoded_image.hpp"
#include "platform/files.hpp"

// Detects the format of a still file and decodes it. Errors give only the cause.
namespace cleave {

/// The still formats that callers need to tell apart. `Picture` covers all the others.
enum class StillFormat : std::uint8_t { Picture, Pfm, Radiance, Heif, Webp, Tiff, Npy, Table };

/// Returns whether the format can hold many planes, and so is read with a StackReader.
inline bool holds_stacks(std::optional<StillFormat> format) {
    return format == StillFormat::Tiff || format == StillFormat::Npy;
}

inline constexpr std::string_view unknown_format =
    "its format is unknown; cleave reads PNG, JPEG, TIFF, HEIC, AVIF, WebP, OpenEXR and other pictures, "
    "NumPy .npy, tables of numbers and, through ffmpeg, video";

/// Detects the format from the file's content. Returns nothing if the file may be a video. Throws for a
/// format that cleave recognises but does not read.
std::optional<StillFormat> still_format(const InputFile& file);

/// Decodes a still file of any format. A stack gives its first selected plane.
DecodedImage decode_still(const InputFile& file, const ReadOptions& options);
/// Does the same, but may leave the pixels in `samples`.
DecodedImage decode_still_samples(const InputFile& file, const ReadOptions& options);

/// Adds notes about a grid's values, and about each option that does not apply to this kind of file. Pass no
/// `format` for a video.
void add_final_notes(std::optional<StillFormat> format, const ReadOptions& options, DecodedImage& decoded);

}  // namespace cleave
