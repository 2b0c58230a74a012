#pragma once

#include <glad/gl.h>

#include <CL/opencl.hpp>

#include <memory>
#include <string>
#include <vector>

namespace client {

/// A current GL 3.3 core context, with GLAD loaded.
class GlHost {
public:
    /// `kind` is "glx" or "glfw-egl" for a hidden window, or "egl" for none.
    explicit GlHost(const std::string& kind);

    /// Also takes the layer's hooks away, until its next chance to put them back.
    void load_glad() const;
    void destroy() { context_.reset(); }

    /// Platform, GL context, display and the terminator.
    std::vector<cl_context_properties> sharing_properties(const cl::Platform& platform) const;

private:
    void open_window(int creation_api);
    void open_windowless();

    bool glx_;
    std::shared_ptr<void> context_;
};

}  // namespace client
