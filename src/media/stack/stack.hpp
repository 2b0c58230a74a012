#pragma once

#include "core/image/image.hpp"
#include "media/metadata/metadata.hpp"
#include "media/stack/stack_layout.hpp"

namespace cleave {

/// All the planes of an input. Its image and its footage are those of the first channel.
struct Stack {
    StackLayout layout;
    bool is_numbered = false;  ///< each frame is a file

    /// A plane of the first one's size and kind. Any thread may call it, and its Errors name the file.
    std::function<Image(std::size_t frame, std::size_t channel)> read;

    /// Only where each frame has its own, as numbered files do. Any thread may call it.
    std::function<Metadata(std::size_t frame)> metadata_of;
};

}  // namespace cleave
