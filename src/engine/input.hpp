#pragma once

#include <memory>
#include <string>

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
    std::shared_ptr<const Stack> stack;  ///< null for a video, and for a still of one plane
    bool is_translucent =
        false;             ///< its first frame has pixels that are neither opaque nor fully transparent
    bool is_part = false;  ///< only some of its file was asked for

    /// Its stack's, of which the image and the footage are the first.
    std::size_t channels() const;

    /// Otherwise it is a grid or an array, whose numbers need not be colours.
    bool is_picture() const { return image->depth != 0 || !description.colour.is_srgb(); }
    bool is_series() const { return description.series || image->size.width == 1 || image->size.height == 1; }
};

/// Either may take seconds, and is safe to call from any thread.
Input read_input(const std::string& path, const ReadOptions& options = {});
Input camera_input(const std::string& name);

/// Makes an input that borrows an array. The array must stay as it is for as long as the input is used. After
/// changing it, make a new input, so that the engine does not use what it has cached of the old one.
Input borrowed_input(const ImageView& array, std::string name = "the array");

/// The built-in pipeline that shows this input best.
const std::string& pipeline_for(const Input& input, const Catalogue& catalogue);

/// Its size and format once a chain of that kind has taken it. Throws if such a chain cannot.
InputShape shape_as(const Input& input, InputKind kind);

/// Colour noise over gradients and edges, the same every time: something to check or time a filter on.
Input test_picture(Size size);

}  // namespace cleave
