#pragma once

#include "runtime/device/device.hpp"

// How OpenCL is told of the current GL context. Each window system has its own way, in a file of its own.
namespace cleave {

struct GlBinding {
    std::string api;                                ///< "GLX", "EGL", "WGL" or "CGL"
    std::vector<cl_context_properties> properties;  ///< for a context that shares with it
};

GlBinding current_gl_binding();

/// Whether it is the device that draws for the current GL context.
bool drives_gl(const Device& device);

/// The same, asked of a driver that has cl_khr_gl_sharing.
bool drives_gl_by_khronos(const Device& device);

inline cl_context_properties as_property(const void* handle) {
    return reinterpret_cast<cl_context_properties>(handle);
}

}  // namespace cleave
