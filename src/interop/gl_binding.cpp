#include "interop/gl_binding.hpp"

namespace cleave {

// Drivers report that there is no such device in three ways: an error, a size of zero, or a null device.
bool drives_gl_by_khr_extension(const Device& device) {
    using Query =
        cl_int(CL_API_CALL*)(const cl_context_properties*, cl_uint, std::size_t, void*, std::size_t*);
    const auto query = reinterpret_cast<Query>(
        clGetExtensionFunctionAddressForPlatform(device.platform(), "clGetGLContextInfoKHR"));
    std::vector<cl_context_properties> properties = current_gl_binding().properties;
    properties.insert(properties.end(), {CL_CONTEXT_PLATFORM, as_property(device.platform()), 0});
    cl_device_id gl_device = nullptr;
    return query != nullptr &&
           query(properties.data(), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id), &gl_device,
                 nullptr) == CL_SUCCESS &&
           gl_device == device.handle();
}

}  // namespace cleave
