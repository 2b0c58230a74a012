#pragma once

#include <optional>

#include "core/frame_inputs.hpp"
#include "core/image/image.hpp"

namespace cleave {

std::optional<Rect> overlap(Rect a, Rect b);

/// Where a picture goes in an area: centred, and shrunk to fit or enlarged by a whole number, so that
/// every computed pixel is shown as it is. A single row or column is drawn as a band.
Rect place_picture(Size picture, Rect area);

/// Centred, and as large as the area allows.
Rect fill_with_picture(Size picture, Rect area);

/// From pixels to shares of a picture's place, and no further than its edges.
Pointer within(Pointer pointer, Rect place);

/// The left or the right half.
Rect half_of(Rect area, bool right);

/// Zoom and pan. It stays on the same part of the scene when the picture's size changes, as it may from
/// one stage to the next. Places are in the area's pixels.
class Viewport {
public:
    /// The picture and the area that the other functions are about. One that `fills` is enlarged by any
    /// ratio.
    void aim_at(Size picture, Rect area, bool fills = false);

    Rect area() const { return area_; }

    /// It may reach outside the area.
    Rect place() const;
    double zoom() const { return static_cast<double>(place().size.width) / picture_.width; }
    bool fits() const { return !width_; }

    void fit();
    void actual_size() { width_ = picture_.width; }

    /// By steps that show all pixels alike, keeping what is at (x, y) there.
    void zoom_by(int steps, double x, double y);
    void pan(double dx, double dy);

    /// The picture's pixels that can be seen in `part` of the area.
    std::optional<Rect> pixels_in(Rect part) const;

private:
    Rect fitted() const;

    bool fills_ = false;
    Size picture_{1, 1};
    Rect area_{0, 0, {1, 1}};
    std::optional<double> width_;             // on the screen; nothing to fit
    double centre_x_ = 0.5, centre_y_ = 0.5;  // as shares of the picture
};

}  // namespace cleave
