// Declares the test client's OpenGL context.

#pragma once

#include <glad/gl.h>

#include <CL/opencl.hpp>

#include <memory>
#include <string>
#include <vector>

namespace client {

/// A GlHost owns a GL 3.3 core context. It makes the context current, and loads GLAD.
class GlHost {
public:
    /// `kind` is "glx" or "glfw-egl" for a hidden window, or "egl" for a context with no window.
    explicit GlHost(const std::string& kind);

    /// Loads GLAD's function pointers. This also removes the layer's hooks, until the layer next reinstalls
    /// them.
    void load_glad() const;
    void destroy() { context_.reset(); }

    /// Returns the properties for a CL context that shares with this one: the platform, the GL context, the
    /// display and the final 0.
    std::vector<cl_context_properties> sharing_properties(const cl::Platform& platform) const;

private:
    void open_window(int creation_api);
    void open_windowless();

    bool glx_;
    std::shared_ptr<void> context_;
};

}  // namespace client
