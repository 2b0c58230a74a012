#pragma once

#include "core/image/image.hpp"
#include "media/metadata/metadata.hpp"
#include "media/stack/stack_layout.hpp"

namespace cleave {

/// Gives access to every plane of an input. By contrast, OpenedMedia's `first` and `frame_source` cover only
/// the first channel.
struct Stack {
    StackLayout layout;
    bool is_numbered = false;  ///< True if each frame is a separate file.

    /// Reads one plane, which has the same size and kind as the first. Any thread may call it, and its Errors
    /// name the file.
    std::function<Image(std::size_t frame, std::size_t channel)> read;

    /// Returns one frame's metadata. It is set only if each frame has its own, as numbered files do. Any
    /// thread may call it.
    std::function<Metadata(std::size_t frame)> metadata_of;
};

}  // namespace cleave
