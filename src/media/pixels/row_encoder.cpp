#include "media/pixels/row_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "core/image/image_view.hpp"
#include "media/pixels/plain_numbers.hpp"

namespace cleave {
namespace {

/// A filter's weights can sum to slightly less than 1.
constexpr float least_opaque_alpha = 0.999999f;

}  // namespace

std::array<float, 4> visible_pixel(const Image& image, std::size_t index) {
    const float* v = &image.values[index * image.channels];
    if (image.channels == 1) return std::isnan(*v) ? std::array<float, 4>{} : std::array{*v, *v, *v, 1.0f};
    if (std::isunordered(v[0], v[1]) || std::isunordered(v[2], v[3])) return {};
    return {v[0], v[1], v[2], v[3]};
}

bool is_opaque(const Image& image) {
    for (std::size_t i = 0; i < image.size.area(); ++i)
        if (visible_pixel(image, i)[3] < least_opaque_alpha) return false;
    return true;
}

RowEncoder::RowEncoder(ImageBands image, int depth, int channels)
    : image_(std::move(image)),
      depth_(depth),
      channels_(channels),
      row_(static_cast<std::size_t>(image_.size.width) * channels * depth / 8) {}

template <typename Level>
void RowEncoder::fill_levels(const Image& band, std::size_t first) {
    const bool has_alpha = channels_ % 2 == 0;
    const int colours = channels_ < 3 ? 1 : 3;
    std::uint8_t* out = row_.data();
    const auto put = [&](double value) {
        const auto level = level_of<Level>(value);
        std::memcpy(out, &level, sizeof level);
        out += sizeof level;
    };
    for (int x = 0; x < image_.size.width; ++x) {
        const auto pixel = visible_pixel(band, first + x);
        const double alpha = pixel[3] < least_opaque_alpha ? std::max(pixel[3], 0.0f) : 1.0f;
        for (int c = 0; c < colours; ++c) put(std::clamp(pixel[c], 0.0f, 1.0f) * (has_alpha ? 1 : alpha));
        if (has_alpha) put(alpha);
    }
}

std::uint8_t* RowEncoder::row(int y) {
    const auto band = [this]() -> const Image& { return band_top_ == 0 ? image_.first : later_band_; };
    while (y >= band_top_ + band().size.height) {
        band_top_ += band().size.height;
        later_band_ = {};  // frees its memory first
        later_band_ = image_.next();
    }
    const std::size_t width = image_.size.width, first = (y - band_top_) * width;
    if (depth_ == 8) fill_levels<std::uint8_t>(band(), first);
    if (depth_ == 16) fill_levels<std::uint16_t>(band(), first);
    if (depth_ == 32) {
        const std::size_t pixel_bytes = channels_ * sizeof(float), stride = band().channels * sizeof(float);
        const std::string_view samples = sample_bytes(band());
        for (std::size_t x = 0; x < width; ++x)
            std::memcpy(&row_[x * pixel_bytes], &samples[(first + x) * stride], pixel_bytes);
    }
    return row_.data();
}

}  // namespace cleave
