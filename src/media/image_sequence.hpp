#pragma once

#include "media/frame_source.hpp"
#include "media/still_reader.hpp"

// Stills in a row, as footage. cleave's own readers decode them, so they keep their depth and their values.
namespace cleave {

/// A TIFF or an array. Its Errors give only the cause.
OpenedMedia open_planes(std::shared_ptr<const InputFile> file, StillFormat format,
                        const ReadOptions& options);

/// The files that a name with %04d stands for. The lowest number is frame 0.
OpenedMedia open_numbered(const std::string& pattern, const ReadOptions& options);

}  // namespace cleave
