#pragma once

#include "display/gl_object.hpp"

namespace cleave {

/// Where a picture goes in an area: centred, and shrunk to fit or enlarged by a whole number, so that
/// every computed pixel is shown as it is. A single row or column is drawn as a band.
Rect place_picture(Size picture, Rect area);

/// Draws a texture into the window, over a checkerboard where it is transparent.
class PictureView {
public:
    PictureView();

    /// Clears the whole framebuffer first. `texture` may be null.
    void draw(const Texture* texture, Rect area, Size framebuffer, float content_scale) const;

private:
    GlObject direct_, shrinking_, vertices_;
};

}  // namespace cleave
