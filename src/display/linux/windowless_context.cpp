// Creates an OpenGL context through EGL, for Linux machines with no display.

#include "display/linux/windowless_context.hpp"

// clang-format off: GLAD must come before any other GL header
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/gl.h>
// clang-format on

#include <array>

#include "core/error.hpp"

namespace cleave {
namespace {

class WindowlessContext : public GlContext {
public:
    /// Uses the first EGL device that can create a context. Drivers list GPUs before software renderers.
    WindowlessContext() {
        const auto query =
            reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        if (query != nullptr) query(devices.size(), devices.data(), &count);
        for (EGLint i = 0; i < count; ++i)
            if (open(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices.at(i), nullptr))) return;
        throw Error("there is no display, and EGL offers no OpenGL 3.3 without one");
    }

    ~WindowlessContext() override {
        eglMakeCurrent(display_.get(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }

private:
    bool open(EGLDisplay display) {
        if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
        display_.reset(display);
        const std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                               3,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               3,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                               EGL_NONE};
        eglBindAPI(EGL_OPENGL_API);
        EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
        return context != EGL_NO_CONTEXT &&
               eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE &&
               gladLoadGL(eglGetProcAddress) != 0;
    }

    /// Terminating the display also destroys its contexts.
    std::unique_ptr<void, decltype(&eglTerminate)> display_{nullptr, eglTerminate};
};

}  // namespace

std::unique_ptr<GlContext> make_windowless_context() {
    return std::make_unique<WindowlessContext>();
}

}  // namespace cleave
