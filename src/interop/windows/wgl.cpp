#include <windows.h>

#include "interop/gl_binding.hpp"

namespace cleave {

GlBinding current_gl_binding() {
    return {"WGL",
            {CL_GL_CONTEXT_KHR, as_property(wglGetCurrentContext()), CL_WGL_HDC_KHR,
             as_property(wglGetCurrentDC())}};
}

bool drives_gl(const Device& device) {
    return drives_gl_by_khr_extension(device);
}

}  // namespace cleave
