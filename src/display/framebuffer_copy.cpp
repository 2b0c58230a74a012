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

void FramebufferCopy::blit(GLenum own_side) const {
    const auto [width, height] = texture_->size();
    glBindFramebuffer(own_side, framebuffer_.name());
    glFramebufferTexture2D(own_side, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_->pieces()[0].object.name(),
                           0);
    // Mesa stores a window top row first, so only a blit that turns it over is a plain copy.
    glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(own_side, 0);
}

}  // namespace cleave
