#pragma once

#include <vector>

#include "display/gl_object.hpp"
#include "runtime/device/executor.hpp"

namespace cleave {

/// A GL texture that is also an OpenCL image. OpenGL owns it, except while a TextureAcquisition exists.
class SharedTexture {
public:
    SharedTexture(const Executor& executor, Size size);

    const Texture& texture() const { return texture_; }
    const cl::ImageGL& image() const { return image_; }

private:
    Texture texture_;
    cl::ImageGL image_;  // comes last, so that OpenCL releases it before OpenGL deletes the texture
};

/// Gives OpenCL the use of a shared texture for a scope. Acquiring and releasing both wait for the other API
/// to finish, because that is the only synchronisation that works with all drivers.
class TextureAcquisition {
public:
    TextureAcquisition(const Executor& executor, const SharedTexture& texture);
    ~TextureAcquisition();
    TextureAcquisition(const TextureAcquisition&) = delete;
    TextureAcquisition& operator=(const TextureAcquisition&) = delete;

    /// Returns the texture to OpenGL. The destructor also does this, but cannot report a failure.
    void release();

private:
    cl::CommandQueue queue_;
    std::vector<cl::Memory> held_;
    cl::Event releasing_;
};

}  // namespace cleave
