// Creates an offscreen OpenGL context, and identifies the current renderer.

#include "display/gl_context.hpp"

#include <glad/gl.h>

#include "core/error.hpp"
#include "display/linux/windowless_context.hpp"
#include "display/window.hpp"

namespace cleave {

std::unique_ptr<GlContext> make_offscreen_context(bool prefer_egl) {
    try {
        return std::make_unique<Window>(WindowOptions{.visible = false, .use_egl = prefer_egl});
    } catch (const Error&) {
#ifdef __linux__
        return make_windowless_context();
#else
        throw;
#endif
    }
}

std::string gl_renderer() {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

bool is_software_gl() {
    return gl_renderer().starts_with("llvmpipe");
}

}  // namespace cleave
