#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "media/pixels/image_bands.hpp"

// Helpers that encoders use to turn an Image's floats into rows of stored samples.
namespace cleave {

/// Returns whether every pixel is present (not NaN) and fully opaque.
bool is_opaque(const Image& image);

/// Returns a pixel as RGBA. A pixel with any NaN becomes transparent black.
std::array<float, 4> visible_pixel(const Image& image, std::size_t index);

/// Converts an image to the samples that files store, one row at a time, in this machine's byte order.
class RowEncoder {
public:
    /// At depth 8 or 16, values are clamped and rounded to nearest. At depth 32, the floats or integers are
    /// copied unchanged. `channels` is 1 to 4: grey, grey and alpha, RGB or RGBA. Integer rows without alpha
    /// are composited over black.
    RowEncoder(ImageBands image, int depth, int channels);

    int channels() const { return channels_; }

    /// Returns one row, which is valid until the next call. Rows in an earlier band cannot be asked for.
    std::uint8_t* row(int y);

private:
    template <typename Level>
    void fill_levels(const Image& band, std::size_t first);

    ImageBands image_;
    Image later_band_;
    int band_top_ = 0;
    int depth_, channels_;
    std::vector<std::uint8_t> row_;
};

}  // namespace cleave
