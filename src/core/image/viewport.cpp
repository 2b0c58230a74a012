#include "core/image/viewport.hpp"

#include <algorithm>
#include <cmath>

namespace cleave {
namespace {

constexpr double max_zoom = 256, max_screen_side = 1 << 29;

/// Returns the next zoom level in or out. The levels are ..., 1/4, 3/8, 1/2, 3/4, 1, 2, 3, 4, 6, 8, 12, ...
double next_zoom(double zoom, bool zooms_in) {
    double below = 0;
    for (int power = -24;; ++power) {
        for (const double level : {std::ldexp(1.0, power), power == 0 ? 1.0 : std::ldexp(1.5, power)}) {
            if (zooms_in && level > 1.01 * zoom) return level;
            if (!zooms_in && level > 0.99 * zoom) return below;
            below = level;
        }
    }
}

/// Thickens a picture of a single row or column into a band, so that it can be seen.
Size with_bands(Size size, Size picture, Size area) {
    if (picture.height == 1) size.height = std::max(size.height, area.height / 6);
    if (picture.width == 1) size.width = std::max(size.width, area.width / 6);
    return size;
}

/// Returns where the picture starts along one axis. A picture that is smaller than the area is centred, and a
/// larger one leaves no gap at either side.
int start_of(int length, double centre, int area_start, int area_length) {
    if (length <= area_length) return area_start + (area_length - length) / 2;
    return area_start + std::clamp(static_cast<int>(std::lround(area_length / 2.0 - centre * length)),
                                   area_length - length, 0);
}

}  // namespace

std::optional<Rect> overlap(Rect a, Rect b) {
    const int left = std::max(a.x, b.x), top = std::max(a.y, b.y);
    const Size size{std::min(a.x + a.size.width, b.x + b.size.width) - left,
                    std::min(a.y + a.size.height, b.y + b.size.height) - top};
    return size.width > 0 && size.height > 0 ? std::optional(Rect{left, top, size}) : std::nullopt;
}

Rect place_picture(Size picture, Rect area) {
    const int zoom = std::min(area.size.width / picture.width, area.size.height / picture.height);
    const Size size = with_bands(
        zoom >= 1 ? Size{picture.width * zoom, picture.height * zoom} : fit_within(picture, area.size),
        picture, area.size);
    return {area.x + (area.size.width - size.width) / 2, area.y + (area.size.height - size.height) / 2, size};
}

Rect fill_with_picture(Size picture, Rect area) {
    Size size = with_bands(fit_within(picture, area.size), picture, area.size);
    // A picture that was computed at a lower resolution matches the area's aspect ratio only up to rounding.
    if (area.size.width - size.width <= 4 && area.size.height - size.height <= 4 && size != picture)
        size = area.size;
    return {area.x + (area.size.width - size.width) / 2, area.y + (area.size.height - size.height) / 2, size};
}

Pointer within(Pointer pointer, Rect place) {
    pointer.x = std::clamp((pointer.x - place.x) / place.size.width, 0.0, 1.0);
    pointer.y = std::clamp((pointer.y - place.y) / place.size.height, 0.0, 1.0);
    return pointer;
}

Rect half_of(Rect area, bool right) {
    const int width = std::max(1, area.size.width / 2 - 1);
    return {right ? area.x + area.size.width - width : area.x, area.y, {width, area.size.height}};
}

Rect Viewport::fitted() const {
    return fills_ ? fill_with_picture(picture_, area_) : place_picture(picture_, area_);
}

void Viewport::set_picture(Size picture, Rect area, bool fills) {
    fills_ = fills;
    picture_ = picture;
    area_ = area;
}

Rect Viewport::place() const {
    if (!width_) return fitted();
    const double zoom =
        std::min(*width_ / picture_.width, max_screen_side / std::max(picture_.width, picture_.height));
    const auto scaled = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * zoom))); };
    const Size size = with_bands({scaled(picture_.width), scaled(picture_.height)}, picture_, area_.size);
    return {start_of(size.width, centre_x_, area_.x, area_.size.width),
            start_of(size.height, centre_y_, area_.y, area_.size.height), size};
}

void Viewport::fit() {
    width_.reset();
    centre_x_ = centre_y_ = 0.5;
}

void Viewport::zoom_by(int steps, double x, double y) {
    const Rect before = place();
    double wanted = zoom();
    for (int i = 0; i < std::abs(steps); ++i) wanted = std::min(max_zoom, next_zoom(wanted, steps > 0));
    width_ = wanted * picture_.width;
    if (*width_ <= fitted().size.width) return fit();
    const Size size = place().size;
    centre_x_ = (x - before.x) / before.size.width + (area_.x + area_.size.width / 2.0 - x) / size.width;
    centre_y_ = (y - before.y) / before.size.height + (area_.y + area_.size.height / 2.0 - y) / size.height;
}

void Viewport::pan(double dx, double dy) {
    const Rect current = place();
    centre_x_ = (area_.x + area_.size.width / 2.0 - current.x - dx) / current.size.width;
    centre_y_ = (area_.y + area_.size.height / 2.0 - current.y - dy) / current.size.height;
}

std::optional<Rect> Viewport::pixels_in(Rect part) const {
    const Rect current = place();
    const auto visible = overlap(part, current);
    if (!visible) return std::nullopt;
    const auto column = [&](int x) {
        return static_cast<int>((x + 0.5 - current.x) * picture_.width / current.size.width);
    };
    const auto row = [&](int y) {
        return static_cast<int>((y + 0.5 - current.y) * picture_.height / current.size.height);
    };
    const int left = column(visible->x), top = row(visible->y);
    return Rect{left,
                top,
                {column(visible->x + visible->size.width - 1) + 1 - left,
                 row(visible->y + visible->size.height - 1) + 1 - top}};
}

}  // namespace cleave
