#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "core/hash.hpp"
#include "core/image/image.hpp"
#include "core/range.hpp"

namespace cleave {

/// How one channel of one pixel is stored. Integers stand for 0 to 1, from 0 to their largest value.
enum class SampleType : std::uint8_t { UInt8, UInt16, Float32, Float64 };

/// Returns the integer sample that is nearest to a value from 0 to 1.
template <typename Level>
Level level_of(double value) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround is far slower
    return static_cast<Level>(value * std::numeric_limits<Level>::max() + 0.5);
}

/// A view of borrowed pixels, which may have any sample type and any order in memory.
struct ImageView {
    /// The bytes from one sample to the next in each direction. They may be negative, or zero.
    struct Strides {
        std::ptrdiff_t row = 0, pixel = 0, channel = 0;
    };

    ImageView() = default;
    /// `first` is the first channel of the top left pixel. Throws unless there are 1 to 4 channels, and
    /// the size is within the limits.
    ImageView(const void* first, SampleType sample_type, Size image_size, int channel_count,
              Strides byte_strides);
    /// Views samples that lie row after row with no gaps, and with each pixel's channels together.
    ImageView(const void* first, SampleType sample_type, Size image_size, int channel_count);
    ImageView(const Image& image);

    const std::byte* data = nullptr;
    SampleType type = SampleType::Float32;
    Size size;
    int channels = 1;  ///< 1, 3 for RGB, or 4 for RGBA; data has 2, 3 or 4
    int depth = 0;     ///< see Image::depth
    Strides strides;
    bool is_data = false;                           ///< see Image::is_data; two channels are always data
    std::shared_ptr<const ExactIntegers> integers;  ///< see Image::integers; a part of a view has none
    bool is_opaque = false;                         ///< it is colour, and every alpha is known to be 1

    /// Returns how many channels a pixel has once converted to floats. RGB gets an alpha of 1.
    int float_channels() const { return channels == 3 && !is_data ? 4 : channels; }
    /// Returns whether each row is already an array of floats with `float_channels()` per pixel.
    bool has_float_rows() const;

    float at(int x, int y, int channel = 0) const;
    /// Returns one row as floats. It converts the row into `scratch` only if it has to.
    std::span<const float> row(int y, std::vector<float>& scratch) const;
    /// Returns a view of `area`, which must lie within the image.
    ImageView part(Rect area) const;

    /// Returns whether `test` holds for any row of floats.
    template <typename Test>
    bool any_row(Test test) const {
        std::vector<float> scratch;
        for (int y = 0; y < size.height; ++y)
            if (test(row(y, scratch))) return true;
        return false;
    }
};

Image copy_of(const ImageView& view);

/// Returns a copy of `area`, which must lie within the image.
inline Image cropped(const ImageView& view, Rect area) {
    return copy_of(view.part(area));
}

/// Returns one channel: 0.299 R + 0.587 G + 0.114 B, or NaN where a pixel is fully transparent.
Image luminance(const ImageView& view);

/// Returns the least and the greatest finite value of any channel.
Range finite_range(const ImageView& view);

/// Identifies one state of an image's pixels.
using PixelsKey = HashKey<struct PixelsTag>;

/// An immutable image that is cheap to copy. Caches identify it by its key rather than its address, so memory
/// that is refilled and given a new handle is never mistaken for its old contents.
class ImageHandle {
public:
    /// Makes an empty handle.
    ImageHandle() = default;
    explicit ImageHandle(Image image);
    /// Keeps `owner`, which holds the pixels of `view`.
    ImageHandle(std::shared_ptr<const void> owner, const ImageView& view);
    /// Borrows the pixels. They must stay as they are for as long as the handle, or a copy of it, is used.
    static ImageHandle borrowing(const ImageView& view) { return {nullptr, view}; }

    /// Returns a handle for another view of the same memory.
    ImageHandle seen_as(const ImageView& view) const { return {owner_, view}; }

    const ImageView& operator*() const { return view_; }
    const ImageView* operator->() const { return &view_; }
    explicit operator bool() const { return key_ != PixelsKey{}; }

    PixelsKey key() const { return key_; }
    bool operator==(const ImageHandle& other) const { return key_ == other.key_; }

private:
    std::shared_ptr<const void> owner_;
    ImageView view_;
    PixelsKey key_;
};

}  // namespace cleave
