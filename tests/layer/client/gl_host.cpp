// Creates the test client's OpenGL context, with GLX or EGL.

#include "gl_host.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <GLFW/glfw3.h>

#include <array>
#include <stdexcept>

namespace client {

GlHost::GlHost(const std::string& kind) : glx_(kind == "glx") {
    if (kind == "egl") {
        open_windowless();
    } else {
        open_window(glx_ ? GLFW_NATIVE_CONTEXT_API : GLFW_EGL_CONTEXT_API);
    }
    load_glad();
}

void GlHost::open_window(int creation_api) {
    glfwInit();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, creation_api);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* window = glfwCreateWindow(64, 64, "layer client", nullptr, nullptr);
    if (!window) throw std::runtime_error("cannot open a window");
    context_ = std::shared_ptr<void>(window, [](void*) { glfwTerminate(); });
    glfwMakeContextCurrent(window);
}

void GlHost::open_windowless() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    eglInitialize(display, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    const std::array attributes{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, nullptr, nullptr, attributes.data());
    if (!context) throw std::runtime_error("cannot create a windowless EGL context");
    context_ = std::shared_ptr<void>(context, [display](void*) {
        eglMakeCurrent(display, nullptr, nullptr, nullptr);
        eglTerminate(display);
    });
    eglMakeCurrent(display, nullptr, nullptr, context);
}

void GlHost::load_glad() const {
    if (!gladLoadGL(glx_ ? glfwGetProcAddress : eglGetProcAddress))
        throw std::runtime_error("cannot load GL");
}

std::vector<cl_context_properties> GlHost::sharing_properties(const cl::Platform& platform) const {
    const auto value = [](void* handle) { return reinterpret_cast<cl_context_properties>(handle); };
    return {CL_CONTEXT_PLATFORM,
            value(platform()),
            CL_GL_CONTEXT_KHR,
            glx_ ? value(glXGetCurrentContext()) : value(eglGetCurrentContext()),
            glx_ ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR,
            glx_ ? value(glXGetCurrentDisplay()) : value(eglGetCurrentDisplay()),
            0};
}

}  // namespace client
