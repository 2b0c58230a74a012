#pragma once

#include <memory>
#include <string>

namespace cleave {

/// An OpenGL 3.3 context that is current on the thread that made it, for as long as it lives.
class GlContext {
public:
    GlContext() = default;
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;
    virtual ~GlContext() = default;
};

/// For work with nothing to show: a hidden window where there is a display, else on Linux EGL with no window.
std::unique_ptr<GlContext> make_offscreen_context(bool prefer_egl);

/// The name of what draws for the current context.
std::string gl_renderer();

/// Whether that is the CPU.
bool is_software_gl();

}  // namespace cleave
