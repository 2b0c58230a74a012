#include "core/image/image.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace cleave {

void require_within_limits(Size size, std::string_view what) {
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_side ||
        size.area() > max_pixels)
        throw Error("{} would be {}x{}; a side must be from 1 to {}, and the whole at most {} pixels", what,
                    size.width, size.height, max_side, max_pixels);
}

Size fit_within(Size shape, Size bounds) {
    const double scale = std::min(static_cast<double>(bounds.width) / shape.width,
                                  static_cast<double>(bounds.height) / shape.height);
    const auto scaled = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
    return {scaled(shape.width), scaled(shape.height)};
}

Image in_colour(const Image& grey) {
    Image colour{grey.size, 4, grey.depth};
    colour.values.reserve(4 * grey.values.size());
    for (const float v : grey.values) colour.values.insert(colour.values.end(), {v, v, v, 1});
    return colour;
}

Image from_rgba8(const std::uint8_t* bytes, Size size, int pitch) {
    Image image{size, 4, 8, std::vector<float>(4 * size.area())};
    const std::size_t row_values = std::size_t{4} * size.width;
    for (std::size_t y = 0; y < static_cast<std::size_t>(size.height); ++y) {
        const std::uint8_t* row = bytes + 4 * y * pitch;
        std::transform(row, row + row_values, &image.values[y * row_values],
                       [](std::uint8_t byte) { return static_cast<float>(byte) / 255.0f; });
    }
    return image;
}

}  // namespace cleave
