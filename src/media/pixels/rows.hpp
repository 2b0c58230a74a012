#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/image/image.hpp"

// What the encoders share.
namespace cleave {

/// Whether no pixel is missing or at all transparent.
bool is_opaque(const Image& image);

/// A pixel as RGBA. One with any NaN is transparent black.
std::array<float, 4> visible_pixel(const Image& image, std::size_t index);

/// An image's rows as files store them, one at a time, in this machine's byte order.
class Rows {
public:
    /// Depths 8 and 16 are clamped and rounded to nearest; 32 is the floats as they are. `channels` is 1 to
    /// 4: grey, grey and alpha, RGB or RGBA. Integers without alpha show the pixel over black.
    Rows(const Image& image, int depth, int channels);

    int channels() const { return channels_; }

    /// Valid until the next call.
    std::uint8_t* row(int y);

private:
    template <typename Level>
    void fill_levels(std::size_t first);

    const Image& image_;
    int depth_, channels_;
    std::vector<std::uint8_t> row_;
};

}  // namespace cleave
