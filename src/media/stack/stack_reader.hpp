#pragma once

#include <memory>

#include "media/decoded_image.hpp"
#include "media/stack/stack_layout.hpp"
#include "platform/files.hpp"

// Reads planes on demand, so a stack may be larger than memory. Errors give only the cause.
namespace cleave {

/// The interface for reading the planes of a file. Each stack format implements it.
class PlaneReader {
public:
    virtual ~PlaneReader() = default;
    virtual DecodedImage read(std::size_t plane, const StoredNumbers& numbers) = 0;

    StackLayout layout;
};

/// Reads the part of a TIFF or an array that --channel and --page select. The planes along a `data_axis` are
/// joined into one image, so its layout never has that axis. Use it from one thread at a time.
class StackReader {
public:
    /// The reader borrows the file.
    StackReader(const InputFile& file, const ReadOptions& options);

    const StackLayout& layout() const { return layout_; }

    /// Returns the first plane. Pass its StoredNumbers to `read` for the other planes.
    DecodedImage read_first();
    DecodedImage read(std::size_t frame, std::size_t channel, const StoredNumbers& numbers);

private:
    void take_data_axis();
    void choose_channel(const std::string& choice);
    /// Reads one of the numbers in each pixel of a plane of `whole_`.
    DecodedImage read_component(std::size_t plane, std::size_t component, const StoredNumbers& numbers);
    DecodedImage read_data(std::size_t plane, const StoredNumbers& numbers);

    std::unique_ptr<PlaneReader> planes_;
    StackLayout whole_;                 // The file's layout without its data axis.
    StackLayout layout_;                // The selected part of that.
    std::size_t components_ = 1;        // The length of the data axis.
    std::size_t component_stride_ = 1;  // The number of the file's planes in one step along it.
    std::optional<std::size_t> component_;
    std::size_t first_frame_ = 0;
    std::optional<std::size_t> channel_;
    std::string colour_;  // The colour channel to extract from a picture, if any.
};

}  // namespace cleave
