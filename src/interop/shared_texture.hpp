#pragma once

#include "display/gl_object.hpp"
#include "runtime/device/executor.hpp"

namespace cleave {

/// A GL texture that OpenCL also knows. It belongs to GL except while an TextureAcquisition lives.
class SharedTexture {
public:
    SharedTexture(const Executor& executor, Size size);

    const Texture& texture() const { return texture_; }
    const cl::ImageGL& image() const { return image_; }

private:
    Texture texture_;
    cl::ImageGL image_;  // last, so that OpenCL lets go before GL deletes
};

/// OpenCL's hold on a shared texture. Both ends wait, which is the only handover that all drivers honour.
class TextureAcquisition {
public:
    TextureAcquisition(const Executor& executor, const SharedTexture& texture);
    ~TextureAcquisition();
    TextureAcquisition(const TextureAcquisition&) = delete;
    TextureAcquisition& operator=(const TextureAcquisition&) = delete;

    /// Hands the texture back to GL. The destructor does what is left of that, but cannot report a failure.
    void release();

private:
    cl::CommandQueue queue_;
    std::vector<cl::Memory> held_;
    cl::Event releasing_;
};

}  // namespace cleave
