#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/graph/graph_builder.hpp"
#include "core/image/image_view.hpp"
#include "media/frame_source.hpp"

namespace cleave {

/// A picture, grid or video that a chain reads. Copies share the pixels.
struct Input {
    std::string name;                                 ///< for messages
    ImageHandle image;                                ///< the first frame, if there are more
    std::shared_ptr<const FrameSource> frame_source;  ///< null for a still
    std::vector<ReadNote> notes;
    ImageDescription description;
    Units units;
    std::shared_ptr<const Stack> stack;  ///< null for a video, and for a still that has one plane
    bool is_translucent = false;         ///< its first frame has partly transparent pixels
    bool is_part = false;                ///< only one page, channel or column of the file was read
    bool is_sample = false;              ///< it is a test card, which belongs to one chain

    /// Returns the number of channels in the input's stack, or 1. `image` and `frame_source` hold the first
    /// channel.
    std::size_t channels() const;

    /// Returns whether the values are colours or tones. If not, the input is a grid or an array of numbers.
    bool is_picture() const { return image->depth != 0 || !description.colour.is_srgb(); }
    bool is_series() const { return description.series || image->size.width == 1 || image->size.height == 1; }
};

/// These two open a file and a camera. They may take seconds, and any thread may call them.
Input read_input(const std::string& path, const ReadOptions& options = {});
Input camera_input(const std::string& name);

/// Returns an input that borrows an array. The array must not change while the input is in use. After
/// changing it, make a new input, so that the engine does not use what it cached for the old one.
Input borrowed_input(const ImageView& array, std::string name = "the array");

/// Returns the built-in pipeline that shows this input best.
const std::string& pipeline_for(const Input& input, const Catalogue& catalogue);

/// Returns the input's size and format as a chain of that kind reads it. Throws if such a chain cannot read
/// it.
InputShape shape_as(const Input& input, InputKind kind);

/// Returns a picture for checking or timing a filter: colour noise over gradients and edges. It is the same
/// every time.
Input test_picture(Size size);

}  // namespace cleave
