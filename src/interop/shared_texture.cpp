#include "interop/shared_texture.hpp"

#include "core/error.hpp"

namespace cleave {

SharedTexture::SharedTexture(const Executor& executor, Size size) : texture_(size) {
    if (texture_.pieces().size() > 1)
        throw Error("a {}x{} picture is larger than one texture", size.width, size.height);
    glFinish();  // the texture must have its storage before OpenCL uses it
    image_ = cl::ImageGL(executor.context(), CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0,
                         texture_.pieces()[0].object.name());
}

TextureAcquisition::TextureAcquisition(const Executor& executor, const SharedTexture& texture)
    : queue_(executor.queue()), held_{texture.image()} {
    glFinish();  // glFlush is not enough, because OpenGL may still be drawing from the texture
    queue_.enqueueAcquireGLObjects(&held_);
}

TextureAcquisition::~TextureAcquisition() {
    try {
        release();
    } catch (const cl::Error&) {  // NOLINT(bugprone-empty-catch)
        // This happens only while another error is being handled, and that error is the one to report.
    }
}

void TextureAcquisition::release() {
    if (!held_.empty()) queue_.enqueueReleaseGLObjects(&held_, nullptr, &releasing_);
    held_.clear();
    if (releasing_() != nullptr) releasing_.wait();
    releasing_ = {};
}

}  // namespace cleave
