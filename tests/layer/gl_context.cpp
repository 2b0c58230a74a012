// Finds the current GL context through GLX or EGL, and checks that it is the expected one.

#include "gl_context.hpp"

#include "violation.hpp"

#include <EGL/egl.h>
#include <GL/glx.h>

namespace sharing_layer {

GlContext GlContext::current() {
    const auto caller = std::this_thread::get_id();
    if (void* context = glXGetCurrentContext()) return {"glx", context, glXGetCurrentDisplay(), caller};
    if (void* context = eglGetCurrentContext()) return {"egl", context, eglGetCurrentDisplay(), caller};
    return {};
}

void GlContext::require_current(std::string_view call) const {
    if (!is_current()) violation("{}: the shared GL context is dead or not current on this thread", call);
}

void GlContext::require_alive(std::string_view call) const {
    if (thread == std::this_thread::get_id()) require_current(call);
}

}  // namespace sharing_layer
