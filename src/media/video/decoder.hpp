#pragma once

#include "media/frame_source.hpp"
#include "media/video/ffmpeg.hpp"
#include "media/video/video_format.hpp"

// What videos and cameras share: ffmpeg as a source of frames.
namespace cleave {

/// How ffmpeg is to get at some pictures.
struct Source {
    std::string name;  ///< for messages
    Strings input;     ///< the arguments up to and with -i
    std::vector<int> files;
    std::string trim;            ///< a filter, with its comma, that drops the frames before the first
    std::string colour_space;    ///< as ffmpeg names it, in place of the stream's own tag
    std::string stream = "V:0";  ///< as ffmpeg selects it: at first, the first video that is no cover
};

/// What ffprobe says of the stream, its pixel format, its first frame and the file. Its Errors
/// give only the cause.
Facts probe(const Source& source);

/// Decodes the first frame, and from it and the facts sets the footage's size, packing and pixel aspect.
/// Its Errors give only the cause.
DecodedImage read_first_frame(const Source& source, const Facts& facts, const VideoFormat& format,
                              FrameSource& frame_source);

class Decoder : public FrameStream {
public:
    Decoder(const Source& source, const FrameSource& frame_source, int first);

    std::optional<Frame> next() override;
    void cancel() override { ffmpeg_.channel().shut(); }
    std::string damage() const override { return ffmpeg_.complaint(); }

private:
    void check_ending();

    std::string name_;
    const FrameSource& frame_source_;
    int position_;
    bool has_ended_ = false;
    Ffmpeg ffmpeg_;
};

}  // namespace cleave
