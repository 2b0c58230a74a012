// Declares the base class of OpenGL contexts, and a way to get one without showing a window.

#pragma once

#include <memory>
#include <string>

namespace cleave {

/// A GlContext is an OpenGL 3.3 context. It is current on the thread that created it for as long as it lives.
class GlContext {
public:
    GlContext() = default;
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;
    virtual ~GlContext() = default;
};

/// Creates a context for work that shows nothing. It uses a hidden window if there is a display. Otherwise,
/// on Linux, it uses EGL with no window.
std::unique_ptr<GlContext> make_offscreen_context(bool prefer_egl);

/// Returns the name of the current context's renderer.
std::string gl_renderer();

/// Returns whether the current context draws on the CPU.
bool is_software_gl();

}  // namespace cleave
