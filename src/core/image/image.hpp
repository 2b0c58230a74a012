#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace cleave {

struct Size {
    static constexpr int member_count = 2;
    int width = 0;
    int height = 0;

    std::size_t area() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    bool operator==(const Size&) const = default;
};

/// In pixels, from the top left.
struct Rect {
    int x = 0;
    int y = 0;
    Size size;

    bool operator==(const Rect&) const = default;
};

/// Limits on any picture, read or computed. Within them, kernels can index with 32-bit integers.
inline constexpr int max_side = 1 << 24;
inline constexpr std::size_t max_pixels = std::size_t{1} << 28;

/// Throws, naming `what`, for a size that is empty or past those limits.
void require_within_limits(Size size, std::string_view what);

/// The largest size with the aspect of `shape` that fits in `bounds`; at least 1x1.
Size fit_within(Size shape, Size bounds);

/// Pixels on the host: row 0 first, no padding, channels interleaved, alpha straight.
struct Image {
    Size size;
    int channels = 1;  ///< 1, or 4 for RGBA
    int depth = 0;     ///< bits a channel in the picture file it came from (8 or 16); 0 for floats and grids
    std::vector<float> values;

    float at(int x, int y, int channel = 0) const {
        return values[(static_cast<std::size_t>(y) * size.width + x) * channels + channel];
    }
};

/// One channel as opaque grey RGBA.
Image in_colour(const Image& grey);

/// Floats in 0..1 from RGBA8 rows that start `pitch` pixels apart.
Image from_rgba8(const std::uint8_t* bytes, Size size, int pitch);

}  // namespace cleave
