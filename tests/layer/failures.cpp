// Makes the calls named in CLEAVE_LAYER_FAIL fail. In the mode `lose-device`, the device is then lost too.

#include "layer.hpp"

#include <thread>
#include <tuple>

namespace sharing_layer {
namespace {

/// Counts a call, and returns whether it must fail.
bool must_fail(std::string_view name, const void* first_argument) {
    return locked([&](Layer& state) {
        if (("," + state.failing_call + ",").find(fmt::format(",{}:{},", name, ++state.calls[name])) ==
            std::string::npos)
            return state.lost_queues.contains(
                static_cast<cl_command_queue>(const_cast<void*>(first_argument)));
        if (state.modes.lose_device) state.lost_queues = state.queues;
        return state.has_failed = true;
    });
}

/// Finishes every queue. By the time a real driver reports a failed wait, it has stopped using the host's
/// memory.
void drain_queues() {
    for (cl_command_queue queue : locked([](Layer& state) { return state.queues; })) driver().clFinish(queue);
}

template <auto slot, typename First, typename... Args>
auto call_or_fail(std::string_view name, First first, Args... args) {
    using Result = decltype((driver().*slot)(first, args...));
    const void* handle = nullptr;
    if constexpr (std::is_same_v<First, cl_command_queue>) handle = first;
    if (!must_fail(name, handle)) return (layer().counted.*slot)(first, args...);
    if (layer().modes.crash) {
        fmt::print(stderr, "driver: cannot open /opt/driver/table\n");
        std::abort();
    }
    if (layer().modes.hang) std::this_thread::sleep_for(std::chrono::hours(1));
    if (name == "clWaitForEvents" || name == "clFinish" || layer().modes.lose_device) drain_queues();
    if constexpr (std::is_pointer_v<Result>)
        return Result{null_with(CL_OUT_OF_RESOURCES, std::get<sizeof...(Args) - 1>(std::tuple(args...)))};
    else
        return Result{CL_OUT_OF_RESOURCES};
}

/// A lost device holds no textures, so this returns them to GL even though the call fails.
cl_int release_gl_objects(cl_command_queue queue, cl_uint count, const cl_mem* memories, cl_uint wait_count,
                          const cl_event* wait_list, cl_event* event) {
    const cl_int status = call_or_fail<&Table::clEnqueueReleaseGLObjects>(
        "clEnqueueReleaseGLObjects", queue, count, memories, wait_count, wait_list, event);
    const bool is_stranded = locked([&](Layer& state) {
        const auto* shared = state.shared_images.find(memories[0]);
        return state.lost_queues.contains(queue) && shared && (*shared)->acquired();
    });
    if (is_stranded) {
        layer().counted.clEnqueueReleaseGLObjects(queue, count, memories, 0, nullptr, nullptr);
        layer().counted.clFinish(queue);
    }
    return status;
}

/// The layer retains every queue. `drain_queues` therefore never finishes a destroyed queue, and no two
/// queues ever have the same address.
cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                              cl_int* status) {
    cl_command_queue queue = call_or_fail<&Table::clCreateCommandQueue>("clCreateCommandQueue", context,
                                                                        device, properties, status);
    if (!queue) return nullptr;
    driver().clRetainCommandQueue(queue);
    locked([&](Layer& state) { state.queues.insert(queue); });
    return queue;
}

}  // namespace

#define MAY_FAIL(call) table.call = [](auto... args) { return call_or_fail<&Table::call>(#call, args...); }

// Retain and release calls never fail here. They allocate nothing, and an application could do nothing about
// a failure.
void add_failures(Table& table) {
    if (layer().failing_call.empty()) return;
    table.clCreateCommandQueue = create_queue;
    table.clEnqueueReleaseGLObjects = release_gl_objects;
    MAY_FAIL(clGetPlatformIDs);
    MAY_FAIL(clGetPlatformInfo);
    MAY_FAIL(clGetDeviceIDs);
    MAY_FAIL(clGetDeviceInfo);
    MAY_FAIL(clCreateContext);
    MAY_FAIL(clCreateBuffer);
    MAY_FAIL(clCreateImage);
    MAY_FAIL(clCreateFromGLTexture);
    MAY_FAIL(clCreateSampler);
    MAY_FAIL(clGetMemObjectInfo);
    MAY_FAIL(clCreateProgramWithSource);
    MAY_FAIL(clBuildProgram);
    MAY_FAIL(clGetProgramInfo);
    MAY_FAIL(clGetProgramBuildInfo);
    MAY_FAIL(clCreateKernel);
    MAY_FAIL(clGetKernelInfo);
    MAY_FAIL(clGetKernelWorkGroupInfo);
    MAY_FAIL(clSetKernelArg);
    MAY_FAIL(clEnqueueNDRangeKernel);
    MAY_FAIL(clEnqueueFillBuffer);
    MAY_FAIL(clEnqueueFillImage);
    MAY_FAIL(clEnqueueReadBuffer);
    MAY_FAIL(clEnqueueReadBufferRect);
    MAY_FAIL(clEnqueueReadImage);
    MAY_FAIL(clEnqueueWriteBuffer);
    MAY_FAIL(clEnqueueWriteBufferRect);
    MAY_FAIL(clEnqueueWriteImage);
    MAY_FAIL(clEnqueueCopyBuffer);
    MAY_FAIL(clEnqueueCopyBufferRect);
    MAY_FAIL(clEnqueueCopyImage);
    MAY_FAIL(clEnqueueCopyBufferToImage);
    MAY_FAIL(clEnqueueCopyImageToBuffer);
    MAY_FAIL(clEnqueueMapBuffer);
    MAY_FAIL(clEnqueueMapImage);
    MAY_FAIL(clEnqueueUnmapMemObject);
    MAY_FAIL(clEnqueueMarkerWithWaitList);
    MAY_FAIL(clEnqueueAcquireGLObjects);
    MAY_FAIL(clGetEventInfo);
    MAY_FAIL(clGetEventProfilingInfo);
    MAY_FAIL(clWaitForEvents);
    MAY_FAIL(clFlush);
    MAY_FAIL(clFinish);
}

}  // namespace sharing_layer
