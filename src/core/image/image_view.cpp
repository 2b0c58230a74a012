#include "core/image/image_view.hpp"

#include <cmath>
#include <cstring>
#include <random>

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

/// Reads one sample, which need not be aligned.
template <typename Sample>
float load_sample(const std::byte* bytes) {
    Sample sample{};
    std::memcpy(&sample, bytes, sizeof sample);
    return static_cast<float>(sample);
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
    if (channel >= channels) return 1;
    const std::byte* sample = data + y * strides.row + x * strides.pixel + channel * strides.channel;
    switch (type) {
        case SampleType::UInt8: return load_sample<std::uint8_t>(sample) / 255;
        case SampleType::UInt16: return load_sample<std::uint16_t>(sample) / 65535;
        case SampleType::Float32: return load_sample<float>(sample);
        case SampleType::Float64: break;
    }
    return load_sample<double>(sample);
}

std::span<const float> ImageView::row(int y, std::vector<float>& scratch) const {
    const std::size_t count = static_cast<std::size_t>(size.width) * float_channels();
    if (has_float_rows()) return {reinterpret_cast<const float*>(data + y * strides.row), count};
    scratch.resize(count);
    float* value = scratch.data();
    for (int x = 0; x < size.width; ++x)
        for (int channel = 0; channel < float_channels(); ++channel) *value++ = at(x, y, channel);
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

ImageHandle::ImageHandle(Image image)
    : owner_(std::make_shared<const Image>(std::move(image))), view_(*owner_), key_(new_pixels_key()) {}

ImageHandle ImageHandle::borrowing(const ImageView& view) {
    ImageHandle handle;
    handle.view_ = view;
    handle.key_ = new_pixels_key();
    return handle;
}

}  // namespace cleave
