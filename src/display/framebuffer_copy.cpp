// Saves the window's back buffer in a texture, and restores it.

#include "display/framebuffer_copy.hpp"

namespace cleave {

void FramebufferCopy::keep(Size framebuffer) {
    if (!texture_ || texture_->size() != framebuffer) texture_.emplace(framebuffer, true);
    blit(GL_DRAW_FRAMEBUFFER);
    is_kept_ = true;
}

void FramebufferCopy::restore() const {
    blit(GL_READ_FRAMEBUFFER);
}

void FramebufferCopy::blit(GLenum texture_binding) const {
    const auto [width, height] = texture_->size();
    glBindFramebuffer(texture_binding, framebuffer_.name());
    glFramebufferTexture2D(texture_binding, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           texture_->pieces()[0].object.name(), 0);
    // Mesa stores a window with its top row first, so a blit is a plain copy only if it flips the picture.
    glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(texture_binding, 0);
}

}  // namespace cleave
