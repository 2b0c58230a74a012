#pragma once

#include <optional>

#include "core/frame_inputs.hpp"
#include "core/image/image.hpp"

namespace cleave {

/// Returns the intersection of two rectangles, or nothing if it is empty.
std::optional<Rect> overlap(Rect a, Rect b);

/// Returns where to draw a picture in an area. The picture is centred, and either shrunk to fit or enlarged
/// by a whole number so that all its pixels have the same size. A single row or column is drawn as a band.
Rect place_picture(Size picture, Rect area);

/// Returns where to draw a picture so that it is centred and as large as the area allows.
Rect fill_with_picture(Size picture, Rect area);

/// Converts the pointer's position from screen pixels to fractions of `place`, clamped to 0..1.
Pointer within(Pointer pointer, Rect place);

/// Returns the left or the right half of the area.
Rect half_of(Rect area, bool right);

/// The zoom and pan of a picture on the screen. The view stays on the same part of the scene when the
/// picture's size changes, as it may from one stage to the next. Positions are in the area's pixels.
class Viewport {
public:
    /// Sets the picture's size and the area that shows it. If `fills` is true, the picture is fitted by any
    /// ratio, not only by a whole number.
    void set_picture(Size picture, Rect area, bool fills = false);

    Rect area() const { return area_; }

    /// Returns where the picture is drawn, which may extend outside the area.
    Rect place() const;
    double zoom() const { return static_cast<double>(place().size.width) / picture_.width; }
    bool fits() const { return !width_; }

    void fit();
    void actual_size() { width_ = picture_.width; }

    /// Zooms in by that many levels, or out if the number is negative. The point under (x, y) stays in place.
    void zoom_by(int steps, double x, double y);
    void pan(double dx, double dy);

    /// Returns which of the picture's pixels are visible in `part` of the area.
    std::optional<Rect> pixels_in(Rect part) const;

private:
    Rect fitted() const;

    bool fills_ = false;
    Size picture_{1, 1};
    Rect area_{0, 0, {1, 1}};
    std::optional<double> width_;             // the picture's width on the screen; empty to fit the area
    double centre_x_ = 0.5, centre_y_ = 0.5;  // as fractions of the picture
};

}  // namespace cleave
