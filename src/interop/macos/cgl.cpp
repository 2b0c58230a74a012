#include "interop/gl_binding.hpp"

// From the OpenGL and OpenCL frameworks, whose headers clash with GLAD's and Khronos'.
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

// Apple answers only for a context, and one that is given no devices gets all of the share group's.
bool drives_gl(const Device& device) {
    std::vector<cl_context_properties> properties = current_gl_binding().properties;
    properties.push_back(0);
    const cl::Context whole_group(clCreateContext(properties.data(), 0, nullptr, nullptr, nullptr, nullptr));
    cl_device_id driver = nullptr;
    return whole_group() != nullptr &&
           clGetGLContextInfoAPPLE(whole_group(), CGLGetCurrentContext(), device_for_current_virtual_screen,
                                   sizeof(cl_device_id), &driver, nullptr) == CL_SUCCESS &&
           driver == device.handle();
}

}  // namespace cleave
