#pragma once

#include "media/frame_source.hpp"
#include "media/still_reader.hpp"

// Opens a series of still images as a FrameSource. cleave's own readers decode the images, so they keep their
// depth and their values.
namespace cleave {

/// Opens a TIFF or a NumPy array, which may hold many planes. Errors give only the cause.
OpenedMedia open_planes(std::shared_ptr<const InputFile> file, StillFormat format,
                        const ReadOptions& options);

/// Opens the files that match a pattern such as %04d. The lowest number is frame 0.
OpenedMedia open_numbered(const std::string& pattern, const ReadOptions& options);

}  // namespace cleave
