#include "core/image/narrowing.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace cleave {
namespace {

template <typename Level>
ImageHandle as_levels(Image image, SampleType type) {
    constexpr float white = std::numeric_limits<Level>::max();
    const auto levels = std::make_shared<std::vector<Level>>(image.values.size());
    for (std::size_t i = 0; i < image.values.size(); ++i) {
        const float value = image.values[i];
        const Level level = value >= 0 && value <= 1 ? level_of<Level>(value) : 0;
        if (static_cast<float>(level) / white != value) return ImageHandle(std::move(image));
        (*levels)[i] = level;
    }
    return {levels, ImageView(levels->data(), type, image.size, image.channels)};
}

}  // namespace

ImageHandle narrowed(Image image) {
    if (image.is_data || image.integers || (image.depth != 8 && image.depth != 16))
        return ImageHandle(std::move(image));
    return image.depth == 8 ? as_levels<std::uint8_t>(std::move(image), SampleType::UInt8)
                            : as_levels<std::uint16_t>(std::move(image), SampleType::UInt16);
}

ImageHandle with_opacity_known(const ImageHandle& image) {
    if (image->channels != 4 || image->is_data) return image;
    ImageView view = *image;
    view.is_opaque = !view.any_row([](std::span<const float> row) {
        for (std::size_t i = 3; i < row.size(); i += 4)
            if (row[i] != 1) return true;
        return false;
    });
    return image.seen_as(view);
}

}  // namespace cleave
