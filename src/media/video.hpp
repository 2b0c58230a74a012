#pragma once

#include "media/footage.hpp"

namespace cleave {

/// Whatever ffmpeg can decode, turned upright. Its Errors give only the cause.
Opened open_video(const std::shared_ptr<const InputFile>& file, const ReadOptions& options);

}  // namespace cleave
