// Declares the OpenGL context that Linux falls back to when there is no display.

#pragma once

#include "display/gl_context.hpp"

namespace cleave {

/// Creates a context through EGL, which needs no display. Throws if EGL offers no OpenGL 3.3.
std::unique_ptr<GlContext> make_windowless_context();

}  // namespace cleave
