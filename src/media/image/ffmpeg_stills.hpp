#pragma once

#include <string_view>

#include "media/decoded_image.hpp"
#include "platform/files.hpp"

// Reads the still formats that FFmpeg is known to decode faithfully. FFmpeg opens many more, but it clips
// floats, rescales measurements, and picks the smallest picture in an icon. Errors give only the cause.
namespace cleave {

/// Returns whether the file has one of those formats. Throws if it uses a feature that FFmpeg would decode
/// wrongly.
bool is_ffmpeg_still(std::string_view head);

DecodedImage decode_through_ffmpeg(const InputFile& file);

/// Throws if FFmpeg chose a still-image demuxer for a file that was opened as a video.
void refuse_unlisted_still(std::string_view demuxer);

}  // namespace cleave
