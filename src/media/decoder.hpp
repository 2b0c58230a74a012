#pragma once

#include "media/ffmpeg.hpp"
#include "media/footage.hpp"
#include "media/video_facts.hpp"

// What videos and cameras share: ffmpeg as a source of frames.
namespace cleave {

/// How ffmpeg is to get at some pictures.
struct Source {
    std::string name;  ///< for messages
    Names input;       ///< the arguments up to and with -i
    std::vector<int> files;
    std::string trim;          ///< a filter, with its comma, that drops the frames before the first
    std::string colour_space;  ///< as ffmpeg names it, where the user overrules the tags
};

/// What ffprobe says of the first video stream and of the file. Its Errors give only the cause.
Facts probe(const Source& source);

/// WebM keeps alpha beside the frames, where only libvpx's decoders look for it.
bool has_separate_alpha(const Facts& facts);

/// Decodes the first frame, and from it and the facts sets the footage's size, packing and pixel aspect.
/// Its Errors give only the cause.
Reading read_first_frame(const Source& source, const Facts& facts, Footage& footage);

class Decoder : public FrameStream {
public:
    Decoder(const Source& source, const Footage& footage, int first);

    std::optional<Frame> next() override;
    void cancel() override { ffmpeg_.channel().shut(); }
    std::string damage() const override { return ffmpeg_.complaint(); }

private:
    void check_ending();

    std::string name_;
    const Footage& footage_;
    int position_;
    bool has_ended_ = false;
    Ffmpeg ffmpeg_;
};

}  // namespace cleave
