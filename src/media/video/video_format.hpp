#pragma once

#include "core/image/colour_space.hpp"
#include "media/video/probe_output.hpp"

namespace cleave {

/// Describes how a video's frames are stored and tagged. Names are ffmpeg's, and are empty if unknown.
struct VideoFormat {
    std::string codec;  ///< Empty if the input did not use a video codec, as with stills and GIFs.
    std::string profile;
    Planes planes;
    std::string matrix, primaries, transfer, chroma_location;
    /// True if red and blue weights cannot describe the matrix, as with YCgCo.
    bool has_unusual_matrix = false;
    std::string field_order;  ///< Set only for interlaced video. The first letter names the earlier field.
    std::string mastering_display, light_levels;  ///< HDR10 metadata, in the syntax of x264 and x265.

    ColourSpace colour() const;

    /// Sets the matrix, and the red and blue weights in `planes`. An empty name gives BT.601's weights.
    void set_matrix(const std::string& name);

    /// Sets the colour tags for `space`, which must have no profile. Tags that already mean that space are
    /// kept.
    void set_colour(const ColourSpace& space);
};

/// Returns the format that `probe` reported. A non-empty `matrix` overrides the stream's tag.
VideoFormat video_format(const ProbeOutput& facts, const std::string& matrix);

/// Players assume BT.709 for untagged video of this size, and BT.601 for anything smaller.
inline bool is_high_definition(Size size) {
    return size.width >= 1280 || size.height > 576;
}

/// Returns whether alpha is stored apart from the frames, as WebM does. Only libvpx's decoders read it.
bool has_separate_alpha(const ProbeOutput& facts);

/// Returns ffmpeg's name for the pixel format, such as "yuv422p10le".
std::string pixel_format(const Planes& planes);

}  // namespace cleave
