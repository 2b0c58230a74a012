#pragma once

#include "media/frame_source.hpp"
#include "media/video/video_extras.hpp"
#include "media/video/video_format.hpp"

namespace cleave {

/// What a video file has that one made from it should keep.
struct SourceVideo {
    VideoFormat format;
    VideoExtras extras;
};

/// Null unless the footage is a video file, which then owns the result.
const SourceVideo* original_of(const FrameSource* frame_source);

/// Whatever ffmpeg can decode, turned upright. Its Errors give only the cause.
OpenedMedia open_video(const std::shared_ptr<const InputFile>& file, const ReadOptions& options);

}  // namespace cleave
