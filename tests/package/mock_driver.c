// An OpenCL driver with one GPU, which can be listed and nothing more. It stands in for NVIDIA's library.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <string.h>

static cl_icd_dispatch functions;
static struct { const cl_icd_dispatch* dispatch; } platform = {&functions}, device = {&functions};

static cl_int answer(const void* value, size_t size, size_t room, void* place, size_t* size_given) {
    if (place != NULL && room < size) return CL_INVALID_VALUE;
    if (place != NULL) memcpy(place, value, size);
    if (size_given != NULL) *size_given = size;
    return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id id, cl_platform_info name, size_t room, void* place,
                            size_t* size) {
    const char* text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Mock";
    return answer(text, strlen(text) + 1, room, place, size);
}

static cl_int device_info(cl_device_id id, cl_device_info name, size_t room, void* place, size_t* size) {
    const cl_ulong number = name == CL_DEVICE_TYPE ? CL_DEVICE_TYPE_GPU : 0;
    switch (name) {
        case CL_DEVICE_NAME:
        case CL_DEVICE_VENDOR:
        case CL_DEVICE_VERSION:
        case CL_DRIVER_VERSION:
        case CL_DEVICE_EXTENSIONS: return answer("Mock GPU", sizeof "Mock GPU", room, place, size);
        default: return answer(&number, room < sizeof number ? room : sizeof number, room, place, size);
    }
}

static cl_int device_ids(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id* ids,
                         cl_uint* count) {
    if ((type & CL_DEVICE_TYPE_GPU) == 0) return CL_DEVICE_NOT_FOUND;
    if (ids != NULL) ids[0] = (cl_device_id)&device;
    if (count != NULL) *count = 1;
    return CL_SUCCESS;
}

static cl_int keep_device(cl_device_id id) {
    return CL_SUCCESS;
}

static cl_int platform_ids(cl_uint room, cl_platform_id* ids, cl_uint* count) {
    functions.clGetPlatformInfo = platform_info;
    functions.clGetDeviceInfo = device_info;
    functions.clGetDeviceIDs = device_ids;
    functions.clRetainDevice = functions.clReleaseDevice = keep_device;
    if (ids != NULL) ids[0] = (cl_platform_id)&platform;
    if (count != NULL) *count = 1;
    return CL_SUCCESS;
}

void* clGetExtensionFunctionAddress(const char* name) {
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return platform_ids;
    return strcmp(name, "clGetPlatformInfo") == 0 ? platform_info : NULL;
}
