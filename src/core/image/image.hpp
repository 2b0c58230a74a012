#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace cleave {

/// A width and a height, in pixels.
struct Size {
    static constexpr int member_count = 2;
    int width = 0;
    int height = 0;

    std::size_t area() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    bool operator==(const Size&) const = default;
};

/// A rectangle in pixels, with the origin at the top left.
struct Rect {
    int x = 0;
    int y = 0;
    Size size;

    bool operator==(const Rect&) const = default;
};

/// These limits apply to every picture, whether read or computed. They let kernels use 32-bit indices.
inline constexpr int max_side = 1 << 24;
inline constexpr std::size_t max_pixels = std::size_t{1} << 28;

/// Throws if the size is empty or exceeds the limits above. The message calls the picture `what`.
void require_within_limits(Size size, std::string_view what);

/// Returns the largest size that has the aspect ratio of `shape` and fits in `bounds`. It is at least 1x1.
Size fit_within(Size shape, Size bounds);

/// The pixels of a picture of labels or counts, row after row.
struct ExactIntegers {
    std::vector<std::uint32_t> bits;
    bool is_signed = true;

    std::int64_t at(std::size_t index) const {
        return is_signed ? std::int64_t{static_cast<std::int32_t>(bits[index])} : std::int64_t{bits[index]};
    }
};

/// An image in host memory. Row 0 comes first, rows have no padding, channels are interleaved, and alpha is
/// not premultiplied.
struct Image {
    Size size;
    int channels = 1;  ///< 1, or 4 for RGBA; data has 2, 3 or 4
    int depth = 0;     ///< bits per channel in the source picture file (8 or 16); 0 for floats and grids
    std::vector<float> values;
    bool is_data = false;  ///< it has several channels of plain numbers, so none of them is alpha
    /// If this is set, the picture has one channel of 32-bit integers, and `values` is only the nearest that
    /// floats can come to them.
    std::shared_ptr<const ExactIntegers> integers;

    float at(int x, int y, int channel = 0) const {
        return values[(static_cast<std::size_t>(y) * size.width + x) * channels + channel];
    }
};

/// Converts a one-channel image to opaque grey RGBA.
Image in_colour(const Image& grey);

/// Converts RGBA8 rows that start `pitch` pixels apart to floats from 0 to 1.
Image from_rgba8(const std::uint8_t* bytes, Size size, int pitch);

}  // namespace cleave
