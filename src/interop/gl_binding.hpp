#pragma once

#include <string>
#include <vector>

#include "runtime/device/device.hpp"

// These functions identify the current GL context to OpenCL. Each window system needs different code, which
// is in the folder for its operating system.
namespace cleave {

/// The current GL context, in the form that OpenCL needs in order to share with it.
struct GlBinding {
    std::string api;                                ///< "GLX", "EGL", "WGL" or "CGL"
    std::vector<cl_context_properties> properties;  ///< for creating an OpenCL context that shares
};

GlBinding current_gl_binding();

/// Returns whether the current GL context renders on this device.
bool drives_gl(const Device& device);

/// Implements `drives_gl` for a driver that has cl_khr_gl_sharing.
bool drives_gl_by_khr_extension(const Device& device);

inline cl_context_properties as_property(const void* handle) {
    return reinterpret_cast<cl_context_properties>(handle);
}

}  // namespace cleave
