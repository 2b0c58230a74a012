// Intercepts ordinary OpenCL commands. It checks the memory that they use, tracks the events that they
// create, and counts the bytes that they read back to the host.

#include "layer.hpp"

#include <span>
#include <tuple>
#include <type_traits>

namespace sharing_layer {
namespace {

/// Returns whether a command on `queue` can use one of its arguments. Only memory objects and kernels need
/// checking.
template <typename Other>
bool usable(Layer&, cl_command_queue, Other) {
    return true;
}

bool usable(Layer& state, cl_command_queue queue, cl_mem memory) {
    if (const auto* shared = state.shared_images.find(memory)) (*shared)->require_acquired("transfer", queue);
    return !state.unallocatable_buffers.find(memory);
}

bool usable(Layer& state, cl_command_queue queue, cl_kernel kernel) {
    bool allocated = true;
    for (const auto& [index, argument] : state.arguments[kernel]) {
        if (!argument.shared) {
            allocated = allocated && !state.unallocatable_buffers.find(argument.memory);
        } else if (const auto shared = argument.shared->lock()) {
            shared->require_acquired("kernel launch", queue);
        } else {
            violation("kernel launch: argument {} is a shared image that no longer exists", index);
        }
    }
    return allocated;
}

/// Forwards any clEnqueue call to the driver's function in `slot`. It finds the call's memory objects, kernel
/// and event by their types.
template <auto slot, typename... Args>
auto enqueue(cl_command_queue queue, Args... args) {
    using Result = decltype((driver().*slot)(queue, args...));
    constexpr bool is_map = std::is_pointer_v<Result>;
    const std::tuple arguments(args...);
    if (!locked([&](Layer& state) { return (usable(state, queue, args) && ...); })) {
        if constexpr (is_map) {
            return Result{null_with(CL_MEM_OBJECT_ALLOCATION_FAILURE, std::get<cl_int*>(arguments))};
        } else {
            return Result{CL_MEM_OBJECT_ALLOCATION_FAILURE};
        }
    }
    const Result result = (driver().*slot)(queue, args...);
    const bool succeeded = is_map == (result != Result{});
    if (const cl_event* event = std::get<cl_event*>(arguments); event && succeeded) {
        locked([&](Layer& state) { state.events.add(*event); });
    }
    return result;
}

template <auto... slots>
void override_plainly(Table& table) {
    ((table.*slots = enqueue<slots>), ...);
}

std::size_t image_bytes(cl_mem image, const std::size_t* region) {
    std::size_t pixel_bytes = 0;
    driver().clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes, &pixel_bytes, nullptr);
    return pixel_bytes * product(region, 3);
}

void count_host_read(std::size_t bytes) {
    // An upload to GL may follow, and must be counted even if the process shares no textures.
    hook_glad();
    layer().host_bytes += bytes;
}

void override_host_reads(Table& table) {
    table.clEnqueueReadBuffer = [](auto queue, cl_mem buffer, cl_bool block, std::size_t offset,
                                   std::size_t size, auto... rest) {
        count_host_read(size);
        return enqueue<&Table::clEnqueueReadBuffer>(queue, buffer, block, offset, size, rest...);
    };
    table.clEnqueueReadBufferRect = [](auto queue, cl_mem buffer, cl_bool block, Sizes from, Sizes to,
                                       Sizes region, auto... rest) {
        count_host_read(product(region, 3));
        return enqueue<&Table::clEnqueueReadBufferRect>(queue, buffer, block, from, to, region, rest...);
    };
    table.clEnqueueMapBuffer = [](auto queue, cl_mem buffer, cl_bool block, cl_map_flags flags,
                                  std::size_t offset, std::size_t size, auto... rest) {
        count_host_read(size);
        return enqueue<&Table::clEnqueueMapBuffer>(queue, buffer, block, flags, offset, size, rest...);
    };
    table.clEnqueueReadImage = [](auto queue, cl_mem image, cl_bool block, Sizes origin, Sizes region,
                                  auto... rest) {
        count_host_read(image_bytes(image, region));
        return enqueue<&Table::clEnqueueReadImage>(queue, image, block, origin, region, rest...);
    };
    table.clEnqueueMapImage = [](auto queue, cl_mem image, cl_bool block, cl_map_flags flags, Sizes origin,
                                 Sizes region, auto... rest) {
        count_host_read(image_bytes(image, region));
        return enqueue<&Table::clEnqueueMapImage>(queue, image, block, flags, origin, region, rest...);
    };
}

cl_int set_kernel_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    if (const cl_int status = driver().clSetKernelArg(kernel, index, size, value)) return status;
    cl_mem memory = nullptr;
    if (value && size == sizeof(cl_mem)) std::memcpy(&memory, value, size);
    locked([&](Layer& state) {
        WatchedArgument argument{memory};
        if (const auto* shared = state.shared_images.find(memory)) argument.shared = *shared;
        state.arguments[kernel][index] = argument;
    });
    return CL_SUCCESS;
}

/// Drops the arguments recorded for these handles, because a new kernel may reuse a released kernel's
/// address.
void forget_arguments(std::span<const cl_kernel> kernels) {
    locked([&](Layer& state) {
        for (cl_kernel kernel : kernels) state.arguments.erase(kernel);
    });
}

cl_ulong local_bytes(cl_kernel kernel) {
    cl_ulong bytes = 0;
    driver().clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                                      nullptr);
    return bytes;
}

void override_kernels(Table& table) {
    table.clSetKernelArg = set_kernel_argument;
    table.clCreateKernel = [](auto... args) {
        cl_kernel kernel = driver().clCreateKernel(args...);
        forget_arguments({&kernel, 1});
        return kernel;
    };
    table.clCreateKernelsInProgram = [](cl_program program, cl_uint capacity, cl_kernel* kernels,
                                        cl_uint* count_out) {
        cl_uint count = 0;
        if (const cl_int status = driver().clCreateKernelsInProgram(program, capacity, kernels, &count))
            return status;
        if (kernels) forget_arguments({kernels, count});
        if (count_out) *count_out = count;
        return CL_SUCCESS;
    };
    table.clEnqueueNDRangeKernel = [](auto queue, cl_kernel kernel, cl_uint dimensions, auto offset,
                                      auto global, const std::size_t* local, auto... rest) {
        if (layer().modes.small_groups && local && product(local, dimensions) > small_group) {
            return CL_INVALID_WORK_GROUP_SIZE;
        }
        if (layer().modes.small_local && local_bytes(kernel) > small_local_bytes) return CL_OUT_OF_RESOURCES;
        return enqueue<&Table::clEnqueueNDRangeKernel>(queue, kernel, dimensions, offset, global, local,
                                                       rest...);
    };
}

void override_events(Table& table) {
    table.clCreateUserEvent = [](cl_context context, cl_int* status) {
        cl_event event = driver().clCreateUserEvent(context, status);
        if (event) locked([&](Layer& state) { state.events.add(event); });
        return event;
    };
    table.clRetainEvent = [](cl_event event) {
        locked([&](Layer& state) { state.events.retain(event); });
        return driver().clRetainEvent(event);
    };
    table.clReleaseEvent = [](cl_event event) {
        locked([&](Layer& state) { state.events.release(event); });
        return driver().clReleaseEvent(event);
    };
}

}  // namespace

void override_commands(Table& table) {
    override_plainly<
        &Table::clEnqueueWriteBuffer, &Table::clEnqueueWriteBufferRect, &Table::clEnqueueWriteImage,
        &Table::clEnqueueCopyBuffer, &Table::clEnqueueCopyBufferRect, &Table::clEnqueueCopyImage,
        &Table::clEnqueueCopyBufferToImage, &Table::clEnqueueCopyImageToBuffer, &Table::clEnqueueFillBuffer,
        &Table::clEnqueueFillImage, &Table::clEnqueueUnmapMemObject, &Table::clEnqueueTask,
        &Table::clEnqueueMarkerWithWaitList, &Table::clEnqueueBarrierWithWaitList>(table);
    table.clEnqueueMigrateMemObjects = [](cl_command_queue queue, cl_uint count, const cl_mem* memories,
                                          auto... rest) {
        for (cl_mem memory : std::span(memories, count)) {
            if (!locked([&](Layer& state) { return usable(state, queue, memory); })) {
                return CL_MEM_OBJECT_ALLOCATION_FAILURE;
            }
        }
        return enqueue<&Table::clEnqueueMigrateMemObjects>(queue, count, memories, rest...);
    };
    override_host_reads(table);
    override_kernels(table);
    override_events(table);
}

}  // namespace sharing_layer
