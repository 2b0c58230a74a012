// Declares FramebufferCopy, which lets the window reuse what it has already drawn.

#pragma once

#include <optional>

#include "display/gl_object.hpp"

namespace cleave {

/// A FramebufferCopy holds a copy of the window's back buffer. On software GL, restoring the copy takes a
/// tenth of the time of drawing its contents again.
class FramebufferCopy {
public:
    void keep(Size framebuffer);
    void forget() { is_kept_ = false; }
    bool fits(Size framebuffer) const { return is_kept_ && texture_->size() == framebuffer; }
    void restore() const;

private:
    void blit(GLenum texture_binding) const;

    std::optional<Texture> texture_;
    GlObject framebuffer_ = make_gl_framebuffer();
    bool is_kept_ = false;
};

}  // namespace cleave
