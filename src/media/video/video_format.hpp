#pragma once

#include "core/image/colour_space.hpp"
#include "media/video/video_facts.hpp"

namespace cleave {

/// How a video's frames are stored and tagged. Names are ffmpeg's, and empty where nothing is known.
struct VideoFormat {
    std::string codec;  ///< empty for pictures that no video codec has stored, such as a GIF's
    std::string profile;
    Planes planes;
    std::string matrix, primaries, transfer, chroma_location;
    bool has_unusual_matrix = false;  ///< one that red's and blue's shares cannot describe, such as YCgCo
    std::string field_order;          ///< only if it is interlaced; the first letter names the earlier field
    std::string mastering_display, light_levels;  ///< HDR10's metadata, as x264 and x265 spell it

    ColourSpace colour() const;

    /// Sets the shares in `planes` too. With no name, they are BT.601's.
    void set_matrix(const std::string& name);

    /// Tags it with a space that has no profile, unless its tags already stand for that space.
    void set_colour(const ColourSpace& space);
};

/// From what `probe` gives. A `matrix` that is not empty overrules the stream's.
VideoFormat video_format(const Facts& facts, const std::string& matrix);

/// Players take untagged video of such a size for BT.709, and any smaller for BT.601.
inline bool is_high_definition(Size size) {
    return size.width >= 1280 || size.height > 576;
}

/// WebM keeps alpha beside the frames, where only libvpx's decoders look for it.
bool has_separate_alpha(const Facts& facts);

/// As ffmpeg names it, such as "yuv422p10le".
std::string pixel_format(const Planes& planes);

}  // namespace cleave
