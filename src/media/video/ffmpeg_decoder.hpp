#pragma once

#include "media/frame_source.hpp"
#include "media/video/ffmpeg.hpp"
#include "media/video/video_format.hpp"

// Decodes frames with ffmpeg. Video files and cameras both use this.
namespace cleave {

/// Tells ffmpeg how to open a video file or a camera.
struct FfmpegSource {
    std::string name;  ///< The name to use in messages.
    Strings input;     ///< The arguments up to and including -i and its value.
    std::vector<int> files;
    std::string trim;  ///< A filter that drops the frames before the first wanted one. It ends in a comma.
    std::string colour_space;  ///< An ffmpeg colour space name that overrides the stream's tag.
    /// A stream specifier. The default is the first video stream that is not cover art.
    std::string stream = "V:0";
};

/// Returns what ffprobe reports about the stream, its pixel format, its first frame and the file. Errors give
/// only the cause.
ProbeOutput probe(const FfmpegSource& source);

/// Decodes the first frame, and sets the size, packing and pixel aspect of `frame_source`. Errors give only
/// the cause.
DecodedImage read_first_frame(const FfmpegSource& source, const ProbeOutput& facts, const VideoFormat& format,
                              FrameSource& frame_source);

/// A stream of raw frames from an ffmpeg process. It borrows the frame source.
class FfmpegDecoder : public FrameStream {
public:
    FfmpegDecoder(const FfmpegSource& source, const FrameSource& frame_source, int first);

    std::optional<Frame> next() override;
    void cancel() override { ffmpeg_.channel().close_reading(); }
    std::string damage() const override { return ffmpeg_.error_message(); }

private:
    void check_ending();

    std::string name_;
    const FrameSource& frame_source_;
    int position_;
    bool has_ended_ = false;
    Ffmpeg ffmpeg_;
};

}  // namespace cleave
