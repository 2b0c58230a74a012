#pragma once

#include <memory>

#include "media/decoded_image.hpp"
#include "media/stack/stack_layout.hpp"
#include "platform/files.hpp"

// Planes are read as they are asked for, so a stack may be larger than memory. Errors give only the cause.
namespace cleave {

/// Every plane of a file in one format.
class PlaneReader {
public:
    virtual ~PlaneReader() = default;
    virtual DecodedImage read(std::size_t plane, const StoredNumbers& numbers) = 0;

    StackLayout layout;
};

/// The part of a TIFF or an array that `--channel` and `--page` leave. Use it from one thread at a time.
class StackReader {
public:
    /// Borrows the file.
    StackReader(const InputFile& file, const ReadOptions& options);

    const StackLayout& layout() const { return layout_; }

    /// Its numbers are those to read the other planes with.
    DecodedImage read_first();
    DecodedImage read(std::size_t frame, std::size_t channel, const StoredNumbers& numbers);

private:
    std::unique_ptr<PlaneReader> planes_;
    StackLayout layout_;
    std::size_t first_frame_ = 0;
    std::optional<std::size_t> channel_;
    std::string colour_;  // to take from a picture
};

}  // namespace cleave
