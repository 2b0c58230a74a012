#include "media/metadata/orientation.hpp"

#include <algorithm>

#include "media/metadata/exif.hpp"

namespace cleave {

int orientation_in(std::string_view exif) {
    const double tag = exif_number(parse_exif(exif).main, exif_tag::orientation);
    return tag >= 1 && tag <= 8 ? static_cast<int>(tag) : 1;
}

Image upright(Image image, int orientation) {
    if (orientation < 2 || orientation > 8) return image;
    const bool transposes = is_sideways(orientation);
    const bool flips_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const auto [width, height] = image.size;
    Image turned{transposes ? Size{height, width} : image.size, image.channels, image.depth,
                 std::vector<float>(image.values.size()), image.is_data};
    const float* in = image.values.data();
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x, in += image.channels) {
            const std::size_t across = flips_x ? width - 1 - x : x, down = flips_y ? height - 1 - y : y;
            const std::size_t to = transposes ? across * height + down : down * width + across;
            std::copy_n(in, image.channels, &turned.values[to * image.channels]);
        }
    }
    return turned;
}

}  // namespace cleave
