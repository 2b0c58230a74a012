#pragma once

#include <memory>

#include "media/encoding.hpp"
#include "media/output_formats.hpp"
#include "media/stack/stack_layout.hpp"
#include "platform/files.hpp"

namespace cleave {

/// The interface for writing planes to a borrowed AtomicFile. Each stack format implements it. Errors give
/// only the cause.
class PlaneWriter {
public:
    virtual ~PlaneWriter() = default;

    /// Writes the next frame, given as one image per channel. All images must have the same size and kind.
    virtual void add_frame(std::span<const Image> channels) = 0;
};

/// Writes a .tif or .npy file one frame at a time. The file does not appear until `finish`. Errors name the
/// file.
class StackWriter {
public:
    /// The lengths of the layout's Y and X axes are replaced by the size of the images. Data and integers
    /// are written whole, whatever the encoding's depth and colour space.
    StackWriter(const std::filesystem::path& path, StackLayout layout, Encoding encoding);

    void add_frame(std::span<const Image> channels);
    void finish();

private:
    void open(const Image& first);

    AtomicFile output_file_;
    StackLayout layout_;
    Encoding encoding_;
    std::unique_ptr<PlaneWriter> planes_;
    std::size_t frames_ = 0;
};

}  // namespace cleave
