#include "runtime/device/opencl.hpp"

#include <fmt/format.h>

#include <new>

namespace cleave {
namespace {

std::string error_name(cl_int code) {
    switch (code) {
#define NAME(error) \
    case error: return #error
        NAME(CL_DEVICE_NOT_AVAILABLE);
        NAME(CL_COMPILER_NOT_AVAILABLE);
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_MAP_FAILURE);
        NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAME(CL_INVALID_VALUE);
        NAME(CL_INVALID_DEVICE);
        NAME(CL_INVALID_CONTEXT);
        NAME(CL_INVALID_COMMAND_QUEUE);
        NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
        NAME(CL_INVALID_IMAGE_SIZE);
        NAME(CL_INVALID_KERNEL_NAME);
        NAME(CL_INVALID_ARG_VALUE);
        NAME(CL_INVALID_ARG_SIZE);
        NAME(CL_INVALID_KERNEL_ARGS);
        NAME(CL_INVALID_WORK_GROUP_SIZE);
        NAME(CL_INVALID_OPERATION);
        NAME(CL_INVALID_GL_OBJECT);
        NAME(CL_INVALID_BUFFER_SIZE);
        NAME(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
#undef NAME
        default: return fmt::format("error {}", code);
    }
}

}  // namespace

std::string describe(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "out of memory; try a smaller picture";
    const auto* failure = dynamic_cast<const cl::Error*>(&error);
    if (failure == nullptr) return error.what();
    const bool no_memory =
        failure->err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || failure->err() == CL_OUT_OF_HOST_MEMORY;
    return fmt::format("{} failed with {}{}", failure->what(), error_name(failure->err()),
                       no_memory ? ": the device is out of memory; try a smaller --size" : "");
}

Error as_error(const std::exception& error) {
    const auto* own = dynamic_cast<const Error*>(&error);
    return own != nullptr ? *own : Error("{}", describe(error));
}

bool is_complete(const cl::Event& event) {
    const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    if (status < 0) throw cl::Error(status, "a command on the device");
    return status == CL_COMPLETE;
}

}  // namespace cleave
