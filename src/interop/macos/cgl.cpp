#include "interop/gl_binding.hpp"

// These functions are in the OpenGL and OpenCL frameworks, whose headers clash with GLAD's and Khronos'.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* CGLGetCurrentContext();
extern "C" void* CGLGetShareGroup(void* context);
extern "C" cl_int clGetGLContextInfoAPPLE(cl_context context, void* gl_context, cl_uint query,
                                          std::size_t bytes, void* answer, std::size_t* answer_bytes);
// NOLINTEND(readability-identifier-naming)

namespace cleave {
namespace {

constexpr cl_context_properties use_cgl_sharegroup = 0x10000000;
constexpr cl_uint device_for_current_virtual_screen = 0x10000002;

}  // namespace

GlBinding current_gl_binding() {
    return {"CGL", {use_cgl_sharegroup, as_property(CGLGetShareGroup(CGLGetCurrentContext()))}};
}

// Apple's query needs a context. A context that is created without devices gets all those of the share group.
bool drives_gl(const Device& device) {
    std::vector<cl_context_properties> properties = current_gl_binding().properties;
    properties.push_back(0);
    const cl::Context whole_group(clCreateContext(properties.data(), 0, nullptr, nullptr, nullptr, nullptr));
    cl_device_id gl_device = nullptr;
    return whole_group() != nullptr &&
           clGetGLContextInfoAPPLE(whole_group(), CGLGetCurrentContext(), device_for_current_virtual_screen,
                                   sizeof(cl_device_id), &gl_device, nullptr) == CL_SUCCESS &&
           gl_device == device.handle();
}

}  // namespace cleave
