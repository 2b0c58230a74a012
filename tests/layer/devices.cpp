// Changes what the platform, the device and its kernels report about themselves.

#include "layer.hpp"

#include <array>
#include <string>

namespace sharing_layer {
namespace {

template <typename Query, typename Handle>
cl_int extensions_with_sharing(Query query, Handle handle, cl_uint name, InfoReply reply) {
    std::size_t size = 0;
    if (const cl_int status = query(handle, name, 0, nullptr, &size)) return status;
    std::string extensions(size, '\0');
    if (const cl_int status = query(handle, name, size, extensions.data(), nullptr)) return status;
    constexpr std::string_view doubles = "cl_khr_fp64";
    const bool hides_doubles = layer().modes.no_doubles || layer().modes.unlisted_doubles;
    if (const auto at = extensions.find(doubles); hides_doubles && at != std::string::npos)
        extensions.erase(at, doubles.size());
    extensions.insert(
        0, layer().modes.null_gl_sync ? "cl_khr_gl_sharing cl_khr_gl_event " : "cl_khr_gl_sharing ");
    return reply.with_bytes(extensions.data(), extensions.size());
}

cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, std::size_t capacity, void* value,
                         std::size_t* size) {
    const auto query = driver().clGetPlatformInfo;
    if (name == CL_PLATFORM_EXTENSIONS)
        return extensions_with_sharing(query, platform, name, {capacity, value, size});
    return query(platform, name, capacity, value, size);
}

cl_int get_device_info(cl_device_id device, cl_device_info name, std::size_t capacity, void* value,
                       std::size_t* size) {
    const auto query = driver().clGetDeviceInfo;
    const Modes& modes = layer().modes;
    const InfoReply reply{capacity, value, size};
    if (name == CL_DEVICE_EXTENSIONS) return extensions_with_sharing(query, device, name, reply);
    if (name == CL_DEVICE_TYPE && is_imitated_gpu(device))
        return reply.with<cl_device_type>(CL_DEVICE_TYPE_GPU);
    if (modes.small_groups) {
        if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) return reply.with(small_group);
        if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES)
            return reply.with(std::array{small_group, small_group, small_group});
    }
    if (modes.no_doubles && name == CL_DEVICE_DOUBLE_FP_CONFIG) return reply.with<cl_device_fp_config>(0);
    if (modes.small_local && name == CL_DEVICE_LOCAL_MEM_SIZE) return reply.with<cl_ulong>(small_local_bytes);
    if (modes.small_memory) {
        if (name == CL_DEVICE_GLOBAL_MEM_SIZE) return reply.with<cl_ulong>(small_memory_bytes);
        if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE) return reply.with<cl_ulong>(small_memory_bytes / 4);
    }
    if (modes.no_images) {
        if (name == CL_DEVICE_IMAGE_SUPPORT) return reply.with<cl_bool>(CL_FALSE);
        if (name == CL_DEVICE_IMAGE2D_MAX_WIDTH || name == CL_DEVICE_IMAGE2D_MAX_HEIGHT)
            return reply.with<std::size_t>(0);
    }
    return query(device, name, capacity, value, size);
}

cl_int get_work_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                           std::size_t capacity, void* value, std::size_t* size) {
    if (layer().modes.small_groups && name == CL_KERNEL_WORK_GROUP_SIZE) {
        return InfoReply{capacity, value, size}.with(small_group);
    }
    if (layer().modes.kernel_group > 0 && name == CL_KERNEL_WORK_GROUP_SIZE) {
        return InfoReply{capacity, value, size}.with(layer().modes.kernel_group);
    }
    return driver().clGetKernelWorkGroupInfo(kernel, device, name, capacity, value, size);
}

/// Imitates a device without double precision. The compiler then rejects the double types, and treats every
/// floating-point literal as a float.
void take_doubles_away(Table& table) {
    table.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char** texts,
                                         const std::size_t* lengths, cl_int* status) {
        std::string source = fmt::format("#include \"{}/no_doubles.h\"\n#line 1\n", LAYER_FOLDER);
        for (cl_uint i = 0; i < count; ++i)
            source.append(texts[i], lengths && lengths[i] > 0 ? lengths[i] : std::strlen(texts[i]));
        const char* whole = source.c_str();
        return driver().clCreateProgramWithSource(context, 1, &whole, nullptr, status);
    };
    table.clBuildProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                              const char* options, auto... rest) {
        const std::string all = fmt::format("{} -cl-single-precision-constant", options ? options : "");
        return driver().clBuildProgram(program, count, devices, all.c_str(), rest...);
    };
}

}  // namespace

bool is_imitated_gpu(cl_device_id device) {
    if (!layer().modes.gpu_beside_cpu) return layer().modes.gpu;
    cl_platform_id platform = nullptr;
    cl_device_id first = nullptr;
    driver().clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    driver().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, nullptr);
    return device == first;
}

cl_device_type driver_device_type(cl_device_type requested) {
    constexpr cl_device_type cpu_and_gpu = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU;
    const cl_device_type named = requested & cpu_and_gpu;
    const bool names_just_one = named != 0 && named != cpu_and_gpu;
    return layer().modes.gpu && names_just_one ? requested ^ cpu_and_gpu : requested;
}

void override_devices(Table& table) {
    table.clGetPlatformInfo = get_platform_info;
    table.clGetDeviceInfo = get_device_info;
    table.clGetKernelWorkGroupInfo = get_work_group_info;
    table.clGetDeviceIDs = [](cl_platform_id platform, cl_device_type type, auto... rest) {
        return driver().clGetDeviceIDs(platform, driver_device_type(type), rest...);
    };
    if (layer().modes.no_doubles) take_doubles_away(table);
    if (layer().modes.no_arg_info) {
        table.clGetKernelArgInfo = [](auto...) { return CL_KERNEL_ARG_INFO_NOT_AVAILABLE; };
    }
}

}  // namespace sharing_layer
