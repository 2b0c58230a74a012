#pragma once

#include <string_view>

#include "media/frame_source.hpp"

// Reads WebP with libwebp, because FFmpeg misplaces the chroma and cannot read animations. Errors give only
// the cause.
namespace cleave {

bool is_webp(std::string_view head);

/// Decodes the picture, or the first frame of an animation, and turns it upright.
DecodedImage decode_webp(std::string_view bytes);

/// Returns an animation's frames, or null for a still. If `channel` is not empty, each frame has only that
/// channel.
std::shared_ptr<const FrameSource> webp_animation(const InputFile& file, const Image& first,
                                                  const std::string& channel);

}  // namespace cleave
