#include "runtime/device/device_rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

namespace cleave {
namespace {

std::uint32_t integer_of(float value) {
    return static_cast<std::uint32_t>(
        std::llround(std::isnan(value) ? 0 : std::clamp(value, -0x1p31f, 0x1.fffffep31f)));
}

template <auto convert>
void put_row(std::span<const float> row, const BufferLayout& layout, std::byte* to) {
    const std::size_t width = layout.size.width, given = row.size() / width;
    const auto [row_step, pixel_step, channel_step] = layout.steps();
    for (std::size_t channel = 0; channel < std::min<std::size_t>(layout.held_channels(), given); ++channel) {
        for (std::size_t x = 0; x < width; ++x) {
            const auto element = convert(row[x * given + channel]);
            std::memcpy(to + (channel * channel_step + x * pixel_step) * sizeof element, &element,
                        sizeof element);
        }
    }
}

float unchanged(float value) {
    return value;
}

}  // namespace

std::vector<std::byte> rows_for_device(const ImageView& image, const BufferLayout& layout, int top,
                                       int count) {
    const std::size_t row_bytes = layout.pitch() * layout.bytes_per_pixel(), width = image.size.width;
    const auto put = is_integer_format(layout.format)        ? put_row<integer_of>
                     : layout.precision == Precision::Uint8  ? put_row<level_of<std::uint8_t>>
                     : layout.precision == Precision::Uint16 ? put_row<level_of<std::uint16_t>>
                                                             : put_row<unchanged>;
    std::vector<std::byte> bytes(count * row_bytes);
    std::vector<float> scratch;
    for (int y = 0; y < count; ++y) {
        std::byte* to = &bytes[y * row_bytes];
        if (image.integers && is_integer_format(layout.format))
            std::memcpy(to, &image.integers->bits[(top + y) * width], width * sizeof(std::uint32_t));
        else
            put(image.row(top + y, scratch), layout, to);
    }
    return bytes;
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
