#pragma once

#include "display/gl_object.hpp"

namespace cleave {

/// Draws a texture into the window, over a checkerboard where it is transparent.
class PictureView {
public:
    PictureView();

    /// Clears the whole framebuffer, and draws what lies within `area` of the texture, if any, at `place`.
    void draw(const Texture* texture, Rect place, Rect area, Size framebuffer, float content_scale) const;

private:
    GlObject direct_, shrinking_, vertices_;
};

}  // namespace cleave
