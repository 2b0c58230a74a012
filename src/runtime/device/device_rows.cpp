#include "runtime/device/device_rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <utility>

namespace cleave {

std::vector<std::uint32_t> rows_for_device(const ImageView& image, const BufferLayout& layout, int top,
                                           int count) {
    const std::size_t channels = channels_of(layout.format), pitch = layout.pitch(), width = image.size.width;
    const std::size_t given = image.float_channels();
    std::vector<std::uint32_t> words(count * channels * pitch);
    std::vector<float> scratch;
    const auto word_of = [&](float value) {
        if (!is_integer_format(layout.format)) return std::bit_cast<std::uint32_t>(value);
        return static_cast<std::uint32_t>(
            std::llround(std::isnan(value) ? 0 : std::clamp(value, -0x1p31f, 0x1.fffffep31f)));
    };
    for (std::size_t y = 0; std::cmp_less(y, count); ++y) {
        std::uint32_t* to = &words[y * channels * pitch];
        if (image.integers && is_integer_format(layout.format)) {
            std::copy_n(&image.integers->bits[(top + y) * width], width, to);
            continue;
        }
        const std::span<const float> row = image.row(top + static_cast<int>(y), scratch);
        for (std::size_t channel = 0; channel < std::min(channels, given); ++channel)
            for (std::size_t x = 0; x < width; ++x)
                to[channel * pitch + x] = word_of(row[x * given + channel]);
    }
    return words;
}

ImageFromRows::ImageFromRows(const BufferLayout& layout, Rect area)
    : layout_(layout),
      left_(area.x),
      image_{.size = area.size, .channels = channels_of(layout.format), .is_data = is_data(layout.format)},
      integers_{.is_signed = layout.format == Format::Int} {
    image_.values.reserve(area.size.area() * image_.channels);
    if (is_integer_format(layout.format)) integers_.bits.reserve(area.size.area());
}

void ImageFromRows::add(std::span<const std::uint32_t> words) {
    const std::size_t channels = image_.channels, pitch = layout_.pitch();
    for (std::size_t row = 0; row < words.size(); row += channels * pitch) {
        for (std::size_t x = left_; std::cmp_less(x, left_ + image_.size.width); ++x) {
            if (is_integer_format(layout_.format)) {
                integers_.bits.push_back(words[row + x]);
                image_.values.push_back(static_cast<float>(integers_.at(integers_.bits.size() - 1)));
                continue;
            }
            for (std::size_t channel = 0; channel < channels; ++channel)
                image_.values.push_back(std::bit_cast<float>(words[row + channel * pitch + x]));
        }
    }
}

Image ImageFromRows::take() {
    if (is_integer_format(layout_.format))
        image_.integers = std::make_shared<const ExactIntegers>(std::move(integers_));
    return std::move(image_);
}

}  // namespace cleave
