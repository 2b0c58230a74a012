#pragma once

#include "media/formats.hpp"
#include "media/video/video_format.hpp"

// Chooses how a video is encoded. Errors give only the cause.
namespace cleave {

/// The user's say in it. What is left out follows the input.
struct VideoChoices {
    std::string codec;
    std::string chroma;          ///< "420", "422", "444" or "rgb"
    std::optional<int> depth;    ///< bits a sample
    std::optional<int> quality;  ///< from 1 to 100
};

/// Throws unless some codec of the container honours all the choices.
void require_possible(OutputFormat container, const VideoChoices& choices);

/// Whether any codec that the container and the choices allow has alpha.
bool may_keep_alpha(OutputFormat container, const VideoChoices& choices);

/// What a chain's frames are like, beside the format that its input had.
struct ResultTraits {
    Size size;
    ColourSpace colour;
    bool is_grey = false;
    bool is_transparent = false;  ///< this keeps alpha in a codec that has it, but does not choose one
};

/// The nearest to `wanted` that the container and the choices allow. Its colour space is the result's if it
/// can hold that, and otherwise sRGB.
VideoFormat nearest_format(VideoFormat wanted, const ResultTraits& result, OutputFormat container,
                           const VideoChoices& choices);

/// The size itself, or the next larger that the codec takes.
Size encodable_size(const VideoFormat& format, Size size);

/// ffmpeg's options for the encoder of a format from `nearest_format`, with spaces between them.
std::string encoder_options(const VideoFormat& format, OutputFormat container, std::optional<int> quality);

}  // namespace cleave
