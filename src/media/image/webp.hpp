#pragma once

#include <string_view>

#include "media/frame_source.hpp"

// WebP, through libwebp. FFmpeg misplaces its chroma, and reads no animation. Errors give only the cause.
namespace cleave {

bool is_webp(std::string_view head);

/// The picture, or an animation's first frame, upright.
DecodedImage decode_webp(std::string_view bytes);

/// An animation's frames; null for a still. `channel` is the one to take of each, if it is not empty.
std::shared_ptr<const FrameSource> webp_animation(const InputFile& file, const Image& first,
                                                  const std::string& channel);

}  // namespace cleave
