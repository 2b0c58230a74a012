#pragma once

#include <memory>

#include "media/encoding.hpp"
#include "media/formats.hpp"
#include "media/stack/stack_layout.hpp"
#include "platform/files.hpp"

namespace cleave {

inline bool holds_stacks(OutputFormat format) {
    return format == OutputFormat::Tiff || format == OutputFormat::Npy;
}

/// Writes a stack to a borrowed draft, in one format. Errors give only the cause.
class PlaneWriter {
public:
    virtual ~PlaneWriter() = default;

    /// Takes the next frame: an image for each channel, all of one size and kind.
    virtual void add_frame(std::span<const Image> channels) = 0;
};

/// Writes a .tif or .npy a frame at a time. Nothing shows until `finish`. Errors name the file.
class StackWriter {
public:
    /// The layout's Y and X take their lengths from the images.
    StackWriter(const std::filesystem::path& path, StackLayout layout, Encoding encoding);

    void add_frame(std::span<const Image> channels);
    void finish();

private:
    void open(const Image& first);

    AtomicFile draft_;
    StackLayout layout_;
    Encoding encoding_;
    std::unique_ptr<PlaneWriter> planes_;
    std::size_t frames_ = 0;
};

}  // namespace cleave
