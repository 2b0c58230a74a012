#pragma once

#include "media/frame_source.hpp"
#include "media/video/ffmpeg.hpp"
#include "media/video/video_codec.hpp"
#include "media/video/video_extras.hpp"

namespace cleave {

/// Describes a video file that is to be written.
struct Clip {
    Size size;
    FrameTiming timing;
    int first = 0;              ///< The frame of `timing` and `extras` at which the clip starts.
    std::optional<int> frames;  ///< Limits the extras to this many frames. If unset, they run to their end.
    double last_frame_s = 0;    ///< How long a GIF shows its last frame. 0 repeats the previous duration.
    Ratio pixel_aspect;
    VideoFormat format;  ///< This must come from `nearest_format`.
    std::optional<int> quality;
    std::optional<VideoExtras> extras;
    bool keeps_location = false;
};

/// Encodes frames with ffmpeg, in the format that the extension names. Until `finish` returns, any old file
/// stays intact and the new one does not appear. Failures throw an Error that names the file and the cause.
class ClipWriter {
public:
    ClipWriter(const std::filesystem::path& path, const Clip& clip);

    /// These return the size and packing that frames must have. Some codecs need even dimensions, so the size
    /// may be slightly larger than the clip's.
    Size size() const { return size_; }
    Packing packing() const { return packing_; }

    /// Sends a frame to the encoder. It waits if the encoder is behind, so no frame is dropped.
    void add(const Frame& frame);
    void finish();

private:
    void send(std::span<const std::byte> bytes);

    Size size_;
    Packing packing_;
    std::vector<std::int64_t> stamps_;
    int first_, count_ = 0;
    AtomicFile output_file_;
    std::optional<Ffmpeg> ffmpeg_;
};

/// Throws the errors that a ClipWriter would throw at the start. Call it before long work.
void require_writable_clip(const std::filesystem::path& path, const VideoChoices& choices);

}  // namespace cleave
