#pragma once

#include <string_view>

#include "media/decoded_image.hpp"
#include "platform/files.hpp"

// The still formats that FFmpeg is known to return faithfully. It would open many more, but clips floats,
// rescales measurements, and gives the smallest picture of an icon. Errors give only the cause.
namespace cleave {

/// Whether the file is of one of those formats. Throws for a kind of it that FFmpeg would change.
bool is_ffmpeg_still(std::string_view head);

DecodedImage decode_through_ffmpeg(const InputFile& file);

/// Throws if the demuxer that FFmpeg chose for a supposed video is one of still pictures.
void refuse_unlisted_still(std::string_view demuxer);

}  // namespace cleave
