#include <EGL/egl.h>

#include "interop/gl_binding.hpp"

// From libGL. Its header would bring in all of Xlib.
extern "C" void* glXGetCurrentContext();  // NOLINT(readability-identifier-naming)
extern "C" void* glXGetCurrentDisplay();  // NOLINT(readability-identifier-naming)

namespace cleave {

// GLFW may have chosen either, and drivers refuse to be given both displays.
GlBinding current_gl_binding() {
    if (EGLContext context = eglGetCurrentContext())
        return {"EGL",
                {CL_GL_CONTEXT_KHR, as_property(context), CL_EGL_DISPLAY_KHR,
                 as_property(eglGetCurrentDisplay())}};
    return {"GLX",
            {CL_GL_CONTEXT_KHR, as_property(glXGetCurrentContext()), CL_GLX_DISPLAY_KHR,
             as_property(glXGetCurrentDisplay())}};
}

bool drives_gl(const Device& device) {
    return drives_gl_by_khronos(device);
}

}  // namespace cleave
