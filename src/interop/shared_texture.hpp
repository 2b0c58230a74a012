#pragma once

#include "compute/executor.hpp"
#include "display/gl_object.hpp"

namespace cleave {

/// A GL texture that OpenCL also knows. It belongs to GL except while an Acquisition lives.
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
class Acquisition {
public:
    Acquisition(const Executor& executor, const SharedTexture& texture);
    ~Acquisition();
    Acquisition(const Acquisition&) = delete;
    Acquisition& operator=(const Acquisition&) = delete;

    /// Hands the texture back to GL. The destructor does what is left of that, but cannot report a failure.
    void release();

private:
    cl::CommandQueue queue_;
    std::vector<cl::Memory> held_;
    cl::Event releasing_;
};

}  // namespace cleave
