#include <EGL/egl.h>

#include "interop/gl_binding.hpp"

// These functions are in libGL. They are declared here because their header includes all of Xlib.
extern "C" void* glXGetCurrentContext();  // NOLINT(readability-identifier-naming)
extern "C" void* glXGetCurrentDisplay();  // NOLINT(readability-identifier-naming)

namespace cleave {

// GLFW may have chosen either EGL or GLX, and drivers reject properties that give both displays.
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
    return drives_gl_by_khr_extension(device);
}

}  // namespace cleave
