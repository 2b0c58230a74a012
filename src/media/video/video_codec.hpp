#pragma once

#include "media/output_formats.hpp"
#include "media/video/video_format.hpp"

// Chooses the codec and pixel format for a video output. Errors give only the cause.
namespace cleave {

/// The user's encoding options. Any option that is not set follows the input.
struct VideoChoices {
    std::string codec;
    std::string chroma;          ///< "420", "422", "444" or "rgb".
    std::optional<int> depth;    ///< Bits per sample.
    std::optional<int> quality;  ///< From 1 to 100.
};

/// Throws unless the container has a codec that satisfies all the choices.
void require_possible(OutputFormat container, const VideoChoices& choices);

/// Returns whether any codec that the container and the choices allow supports alpha.
bool may_keep_alpha(OutputFormat container, const VideoChoices& choices);

/// The properties of a chain's output frames that affect the choice of format.
struct OutputFrameTraits {
    Size size;
    ColourSpace colour;
    bool is_grey = false;
    /// Keeps alpha if the codec supports it, but does not affect which codec is chosen.
    bool is_transparent = false;
};

/// Returns the format closest to `wanted` that the container and the choices allow. It has the result's
/// colour space if it can store that, and otherwise sRGB.
VideoFormat nearest_format(VideoFormat wanted, const OutputFrameTraits& result, OutputFormat container,
                           const VideoChoices& choices);

/// Returns `size`, rounded up if necessary to a size that the codec accepts.
Size encodable_size(const VideoFormat& format, Size size);

/// Returns ffmpeg's encoder options, separated by spaces, for a format from `nearest_format`.
std::string encoder_options(const VideoFormat& format, OutputFormat container, std::optional<int> quality);

}  // namespace cleave
