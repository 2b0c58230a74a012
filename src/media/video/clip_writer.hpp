#pragma once

#include "media/frame_source.hpp"
#include "media/video/ffmpeg.hpp"
#include "media/video/video_codec.hpp"
#include "media/video/video_extras.hpp"

namespace cleave {

/// What a video file is to hold.
struct Clip {
    Size size;
    FrameTiming timing;
    int first = 0;              ///< the frame of that timing, and of the extras, at which it begins
    std::optional<int> frames;  ///< how long the extras go on; nothing for all the rest of them
    double last_frame_s = 0;    ///< how long a GIF shows it; 0 for as long as the one before
    Ratio pixel_aspect;
    VideoFormat format;  ///< from `nearest_format`
    std::optional<int> quality;
    std::optional<VideoExtras> extras;
    bool keeps_location = false;
};

/// Encodes frames with ffmpeg, in the format that the extension names. Until `finish` has returned, any old
/// file is whole and no new one shows. Failures throw an Error that names the file and the cause.
class ClipWriter {
public:
    ClipWriter(const std::filesystem::path& path, const Clip& clip);

    /// What frames must be. Some codecs need even sides, so the size may be a little more than the clip's.
    Size size() const { return size_; }
    Packing packing() const { return packing_; }

    /// Waits while the encoder is behind, so no frame is dropped.
    void add(const Frame& frame);
    void finish();

private:
    void send(std::span<const std::byte> bytes);

    Size size_;
    Packing packing_;
    std::vector<std::int64_t> stamps_;
    int first_, count_ = 0;
    AtomicFile draft_;
    std::optional<Ffmpeg> ffmpeg_;
};

/// Throws what a ClipWriter would at once. Call before long work.
void require_writable_clip(const std::filesystem::path& path, const VideoChoices& choices);

}  // namespace cleave
