#include "media/metadata/orientation.hpp"

#include <utility>

#include "media/metadata/exif.hpp"

namespace cleave {

int orientation_in(std::string_view exif) {
    const double tag = exif_number(parse_exif(exif).main, exif_tag::orientation);
    return tag >= 1 && tag <= 8 ? static_cast<int>(tag) : 1;
}

ImageView upright(ImageView view, int orientation) {
    if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8) {
        view.data += (view.size.width - 1) * view.strides.pixel;
        view.strides.pixel = -view.strides.pixel;
    }
    if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
        view.data += (view.size.height - 1) * view.strides.row;
        view.strides.row = -view.strides.row;
    }
    if (is_sideways(orientation)) {
        std::swap(view.size.width, view.size.height);
        std::swap(view.strides.row, view.strides.pixel);
    }
    view.integers.reset();
    return view;
}

Image upright(Image image, int orientation) {
    if (orientation < 2 || orientation > 8) return image;
    return copy_of(upright(ImageView(image), orientation));
}

}  // namespace cleave
