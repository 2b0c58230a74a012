#pragma once

#include "media/frame_source.hpp"
#include "media/video/video_extras.hpp"
#include "media/video/video_format.hpp"

namespace cleave {

/// The properties of an input video that an output made from it should keep.
struct SourceVideo {
    VideoFormat format;
    VideoExtras extras;
};

/// Returns null unless `frame_source` is a video file. The frame source owns the result.
const SourceVideo* source_video_of(const FrameSource* frame_source);

/// Opens any video that ffmpeg can decode, and turns its frames upright. Errors give only the cause.
OpenedMedia open_video(const std::shared_ptr<const InputFile>& file, const ReadOptions& options);

}  // namespace cleave
