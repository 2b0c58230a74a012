// Implements the creation of contexts that share with GL, and the query for the device behind a GL context.

#include "layer.hpp"

#include <vector>

namespace sharing_layer {
namespace {

using Properties = std::map<cl_context_properties, cl_context_properties>;

Properties parse(const cl_context_properties* list) {
    Properties properties;
    for (; list && list[0] != 0; list += 2) properties[list[0]] = list[1];
    return properties;
}

std::size_t count_displays(const Properties& properties) {
    return properties.count(CL_GLX_DISPLAY_KHR) + properties.count(CL_EGL_DISPLAY_KHR) +
           properties.count(CL_WGL_HDC_KHR);
}

/// Returns the current GL context. It is a violation unless `properties` names that context, its display and
/// a platform.
GlContext named_gl_context(const Properties& properties, std::string_view call) {
    const GlContext gl = GlContext::current();
    const auto names = [&](cl_context_properties key, void* handle) {
        return properties.contains(key) &&
               properties.at(key) == reinterpret_cast<cl_context_properties>(handle);
    };
    if (!properties.contains(CL_CONTEXT_PLATFORM)) violation("{}: CL_CONTEXT_PLATFORM is missing", call);
    if (properties.contains(CL_CONTEXT_INTEROP_USER_SYNC)) {
        violation("{}: CL_CONTEXT_INTEROP_USER_SYNC is not allowed with GL", call);
    }
    if (count_displays(properties) != 1) violation("{}: give exactly one display", call);
    if (!gl.handle || !names(CL_GL_CONTEXT_KHR, gl.handle)) {
        violation("{}: CL_GL_CONTEXT_KHR is not the current GL context", call);
    }
    if (!names(gl.api == "glx" ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR, gl.display)) {
        violation("{}: the display is not the current {} display", call, gl.api);
    }
    return gl;
}

cl_int get_gl_context_info(const cl_context_properties* list, cl_gl_context_info name, std::size_t capacity,
                           void* value, std::size_t* size) {
    if (layer().modes.gl_query_crashes) std::abort();
    const Properties properties = parse(list);
    named_gl_context(properties, "clGetGLContextInfoKHR");
    if (name != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && name != CL_DEVICES_FOR_GL_CONTEXT_KHR) {
        return CL_INVALID_VALUE;
    }
    cl_device_id device = nullptr;
    if (!layer().modes.null_device) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenCL passes handles in properties as integers
        const auto platform = reinterpret_cast<cl_platform_id>(properties.at(CL_CONTEXT_PLATFORM));
        const cl_int status = driver().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
        if (status != CL_SUCCESS) return status;
    }
    return InfoReply{capacity, value, size}.with_bytes(&device, sizeof(cl_device_id));
}

/// Creates a context, and records it if it shares with GL. `create` asks the real driver for a context with a
/// given list of properties.
template <typename Create>
cl_context create_context(const cl_context_properties* list, cl_int* status, Create create) {
    hook_glad();
    const Properties properties = parse(list);
    if (!properties.contains(CL_GL_CONTEXT_KHR) && count_displays(properties) == 0) return create(list);

    const GlContext gl = named_gl_context(properties, "clCreateContext");
    if (layer().modes.context_9999) return null_with(-9999, status);
    const std::vector<cl_context_properties> without_gl{CL_CONTEXT_PLATFORM,
                                                        properties.at(CL_CONTEXT_PLATFORM), 0};
    cl_context context = create(without_gl.data());
    if (!context) return nullptr;
    locked([&](Layer& state) {
        state.sharing_contexts.add(context, gl);
        state.api = gl.api;
    });
    return context;
}

}  // namespace

void override_contexts(Table& table) {
    table.clGetGLContextInfoKHR = get_gl_context_info;
    table.clCreateContext = [](const cl_context_properties* list, cl_uint count, const cl_device_id* devices,
                               auto notify, void* user_data, cl_int* status) {
        return create_context(list, status, [&](const cl_context_properties* accepted) {
            return driver().clCreateContext(accepted, count, devices, notify, user_data, status);
        });
    };
    table.clCreateContextFromType = [](const cl_context_properties* list, cl_device_type type, auto notify,
                                       void* user_data, cl_int* status) {
        return create_context(list, status, [&](const cl_context_properties* accepted) {
            return driver().clCreateContextFromType(accepted, driver_device_type(type), notify, user_data,
                                                    status);
        });
    };
    table.clRetainContext = [](cl_context context) {
        locked([&](Layer& state) { state.sharing_contexts.retain(context); });
        return driver().clRetainContext(context);
    };
    table.clReleaseContext = [](cl_context context) {
        const auto gl = locked([&](Layer& state) { return state.sharing_contexts.release(context); });
        if (gl) gl->require_alive("clReleaseContext");
        return driver().clReleaseContext(context);
    };
}

}  // namespace sharing_layer
