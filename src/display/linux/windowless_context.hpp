#pragma once

#include "display/gl_context.hpp"

namespace cleave {

/// Through EGL, which needs no display. Throws if that offers no OpenGL 3.3.
std::unique_ptr<GlContext> make_windowless_context();

}  // namespace cleave
