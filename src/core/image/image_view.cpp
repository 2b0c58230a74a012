#include "core/image/image_view.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <random>
#include <type_traits>
#include <utility>

#include "core/error.hpp"

namespace cleave {
namespace {

ImageView::Strides packed_strides(SampleType type, Size size, int channels) {
    const std::ptrdiff_t bytes = type == SampleType::UInt8     ? 1
                                 : type == SampleType::UInt16  ? 2
                                 : type == SampleType::Float32 ? 4
                                                               : 8;
    return {bytes * channels * size.width, bytes * channels, bytes};
}

/// Converts some pixels of a row to floats, `step` apart. The samples need not be aligned.
template <typename Sample>
void convert_samples(const ImageView& view, const std::byte* first, int count, float* to, int step) {
    constexpr auto white =
        std::is_integral_v<Sample> ? static_cast<float>(std::numeric_limits<Sample>::max()) : 1.0f;
    for (int channel = 0; channel < view.channels; ++channel) {
        for (std::ptrdiff_t x = 0; x < count; ++x) {
            Sample sample{};
            std::memcpy(&sample, first + x * view.strides.pixel + channel * view.strides.channel,
                        sizeof sample);
            to[x * step + channel] = static_cast<float>(sample) / white;
        }
    }
}

void convert_pixels(const ImageView& view, int x, int y, int count, float* to) {
    constexpr std::array converters{convert_samples<std::uint8_t>, convert_samples<std::uint16_t>,
                                    convert_samples<float>, convert_samples<double>};
    converters.at(static_cast<std::size_t>(view.type))(
        view, view.data + y * view.strides.row + x * view.strides.pixel, count, to, view.float_channels());
}

/// Keys are random because that needs no counter shared between threads and, unlike hashing the pixels, takes
/// no longer for a large image.
PixelsKey new_pixels_key() {
    std::random_device random;
    return {std::uniform_int_distribution<std::uint64_t>(1)(random)};
}

}  // namespace

ImageView::ImageView(const void* first, SampleType sample_type, Size image_size, int channel_count,
                     Strides byte_strides)
    : data(static_cast<const std::byte*>(first)),
      type(sample_type),
      size(image_size),
      channels(channel_count),
      depth(type == SampleType::UInt8    ? 8
            : type == SampleType::UInt16 ? 16
                                         : 0),
      strides(byte_strides),
      is_data(channel_count == 2) {
    if (first == nullptr) throw Error("the array is a null pointer");
    if (channels < 1 || channels > 4) throw Error("an array must have 1 to 4 channels, not {}", channels);
    require_within_limits(size, "the array");
}

ImageView::ImageView(const void* first, SampleType sample_type, Size image_size, int channel_count)
    : ImageView(first, sample_type, image_size, channel_count,
                packed_strides(sample_type, image_size, channel_count)) {}

ImageView::ImageView(const Image& image)
    : data(reinterpret_cast<const std::byte*>(image.values.data())),
      size(image.size),
      channels(image.channels),
      depth(image.depth),
      strides(packed_strides(type, size, channels)),
      is_data(image.is_data),
      integers(image.integers) {}

bool ImageView::has_float_rows() const {
    constexpr std::ptrdiff_t bytes = sizeof(float);
    return type == SampleType::Float32 && channels == float_channels() && strides.pixel == channels * bytes &&
           (channels == 1 || strides.channel == bytes) && strides.row % bytes == 0 &&
           reinterpret_cast<std::uintptr_t>(data) % bytes == 0;
}

float ImageView::at(int x, int y, int channel) const {
    std::array<float, 4> pixel{1, 1, 1, 1};
    convert_pixels(*this, x, y, 1, pixel.data());
    return pixel.at(channel);
}

std::span<const float> ImageView::row(int y, std::vector<float>& scratch) const {
    const std::size_t count = static_cast<std::size_t>(size.width) * float_channels();
    if (has_float_rows()) return {reinterpret_cast<const float*>(data + y * strides.row), count};
    scratch.assign(count, 1);
    convert_pixels(*this, 0, y, size.width, scratch.data());
    return scratch;
}

ImageView ImageView::part(Rect area) const {
    ImageView view = *this;
    view.data += area.y * strides.row + area.x * strides.pixel;
    view.size = area.size;
    view.integers.reset();
    return view;
}

Image copy_of(const ImageView& view) {
    Image image{view.size, view.float_channels(), view.depth, {}, view.is_data, view.integers};
    image.values.reserve(view.size.area() * image.channels);
    std::vector<float> scratch;
    for (int y = 0; y < view.size.height; ++y) {
        const std::span<const float> row = view.row(y, scratch);
        image.values.insert(image.values.end(), row.begin(), row.end());
    }
    return image;
}

Image luminance(const ImageView& view) {
    if (view.channels == 1) return copy_of(view);
    Image grey{view.size, 1, view.depth, std::vector<float>(view.size.area())};
    std::vector<float> scratch;
    float* value = grey.values.data();
    for (int y = 0; y < view.size.height; ++y) {
        const std::span<const float> row = view.row(y, scratch);
        for (const float* rgba = row.data(); rgba != row.data() + row.size(); rgba += 4)
            *value++ =
                rgba[3] <= 0 ? NAN : static_cast<float>(0.299 * rgba[0] + 0.587 * rgba[1] + 0.114 * rgba[2]);
    }
    return grey;
}

Range finite_range(const ImageView& view) {
    Range range = Range::none();
    std::vector<float> scratch;
    for (int y = 0; y < view.size.height; ++y) range.include(finite_range(view.row(y, scratch)));
    return range;
}

ImageHandle::ImageHandle(Image image) : key_(new_pixels_key()) {
    const auto owner = std::make_shared<const Image>(std::move(image));
    view_ = *owner;
    owner_ = owner;
}

ImageHandle::ImageHandle(std::shared_ptr<const void> owner, const ImageView& view)
    : owner_(std::move(owner)), view_(view), key_(new_pixels_key()) {}

}  // namespace cleave
