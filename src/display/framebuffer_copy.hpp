#pragma once

#include <optional>

#include "display/gl_object.hpp"

namespace cleave {

/// A copy of the window's back buffer. On software GL, putting it back takes a tenth of the time of drawing
/// it.
class FramebufferCopy {
public:
    void keep(Size framebuffer);
    void forget() { is_kept_ = false; }
    bool fits(Size framebuffer) const { return is_kept_ && texture_->size() == framebuffer; }
    void restore() const;

private:
    void blit(GLenum own_side) const;

    std::optional<Texture> texture_;
    GlObject framebuffer_ = make_gl_framebuffer();
    bool is_kept_ = false;
};

}  // namespace cleave
