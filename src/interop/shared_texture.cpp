#include "interop/shared_texture.hpp"

#include <utility>

namespace cleave {

SharedTexture::SharedTexture(const Executor& executor, Size size) : texture_(size) {
    glFinish();  // the texture must have its storage before OpenCL looks at it
    image_ = cl::ImageGL(executor.context(), CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, texture_.name());
}

Acquisition::Acquisition(const Executor& executor, const SharedTexture& texture)
    : queue_(executor.queue()), held_{texture.image()} {
    glFinish();  // glFlush is too weak: GL may still be drawing from the texture
    queue_.enqueueAcquireGLObjects(&held_);
}

Acquisition::~Acquisition() {
    try {
        release();
    } catch (const cl::Error&) {  // NOLINT(bugprone-empty-catch)
        // Only reached on the way out from another failure, which is the one to report.
    }
}

void Acquisition::release() {
    const std::vector<cl::Memory> held = std::exchange(held_, {});
    if (held.empty()) return;
    cl::Event released;
    queue_.enqueueReleaseGLObjects(&held, nullptr, &released);
    released.wait();
}

}  // namespace cleave
