// Imitates the behaviour that real GPU drivers have and PoCL lacks: limits for each kernel, a watchdog, and
// unreliable profiling clocks.

#include "layer.hpp"

#include <chrono>
#include <thread>

namespace sharing_layer {
namespace {

using Clock = std::chrono::steady_clock;

const Table& below() {
    return layer().below_gpu;
}

template <typename Value, typename Query, typename... Subject>
Value ask(Query query, Subject... subject) {
    Value value{};
    query(subject..., sizeof(Value), &value, nullptr);  // NOLINT(bugprone-sizeof-expression): handles too
    return value;
}

void delay_if_cpu(cl_device_id device) {
    if (layer().modes.slow_cpu_ms > 0 && !is_imitated_gpu(device))
        std::this_thread::sleep_for(std::chrono::milliseconds(layer().modes.slow_cpu_ms));
}

// ---- The watchdog

bool was_reset(cl_command_queue queue) {
    const std::scoped_lock lock(layer().watchdog.mutex);
    return layer().watchdog.reset_queues.contains(queue);
}

void reset_queue_of(cl_event event) {
    const auto queue = ask<cl_command_queue>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
    const std::scoped_lock lock(layer().watchdog.mutex);
    if (layer().watchdog.reset_queues.insert(queue).second) ++layer().resets;
}

void CL_CALLBACK judge_finished(cl_event event, cl_int, void*) {
    const auto stamp = [&](cl_profiling_info name) {
        return ask<cl_ulong>(driver().clGetEventProfilingInfo, event, name);
    };
    if ((stamp(CL_PROFILING_COMMAND_END) - stamp(CL_PROFILING_COMMAND_START)) / 1'000'000 >
        layer().modes.watchdog_ms)
        reset_queue_of(event);
    const std::scoped_lock lock(layer().watchdog.mutex);
    layer().watchdog.running_since.erase(event);
}

/// Reports a failed status for any event on a queue that the watchdog has reset. PoCL cannot stop a kernel,
/// so an endless one keeps running even after its event says that it has failed.
cl_int watched_event_info(cl_event event, cl_event_info name, std::size_t capacity, void* value,
                          std::size_t* size) {
    if (name != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return below().clGetEventInfo(event, name, capacity, value, size);
    const auto status = ask<cl_int>(driver().clGetEventInfo, event, name);
    const auto has_overrun = [&] {
        const std::scoped_lock lock(layer().watchdog.mutex);
        auto& running = layer().watchdog.running_since;
        if (status != CL_RUNNING) running.erase(event);
        return status == CL_RUNNING && Clock::now() - running.try_emplace(event, Clock::now()).first->second >
                                           std::chrono::milliseconds(layer().modes.watchdog_ms);
    };
    if (has_overrun()) reset_queue_of(event);
    const bool is_dead =
        was_reset(ask<cl_command_queue>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
    return InfoReply{capacity, value, size}.with<cl_int>(is_dead ? CL_OUT_OF_RESOURCES : status);
}

void add_watchdog(Table& table) {
    table.clGetEventInfo = watched_event_info;
    table.clEnqueueMarkerWithWaitList = [](cl_command_queue queue, auto... rest) {
        return was_reset(queue) ? CL_OUT_OF_RESOURCES : below().clEnqueueMarkerWithWaitList(queue, rest...);
    };
    table.clCreateCommandQueue = [](auto... args) {
        cl_command_queue queue = below().clCreateCommandQueue(args...);
        const std::scoped_lock lock(layer().watchdog.mutex);
        // The new queue may reuse the address of a queue that was reset.
        layer().watchdog.reset_queues.erase(queue);
        return queue;
    };
}

// ---- Launches

cl_int launch_on_gpu(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                     const std::size_t* global, const std::size_t* local, cl_uint wait_count,
                     const cl_event* wait_list, cl_event* event_out) {
    const Modes& modes = layer().modes;
    const auto device = ask<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    delay_if_cpu(device);
    if (was_reset(queue)) return CL_OUT_OF_RESOURCES;
    if (modes.kernel_group > 0 && local && product(local, dimensions) > modes.kernel_group)
        return CL_INVALID_WORK_GROUP_SIZE;
    if (modes.private_bytes > 0 && ask<cl_ulong>(driver().clGetKernelWorkGroupInfo, kernel, device,
                                                 CL_KERNEL_PRIVATE_MEM_SIZE) > modes.private_bytes)
        return CL_OUT_OF_RESOURCES;

    const bool is_watched = modes.watchdog_ms > 0 && is_imitated_gpu(device);
    cl_event own = nullptr;
    cl_event* event = event_out || !is_watched ? event_out : &own;
    if (const cl_int status = below().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                             wait_count, wait_list, event))
        return status;
    ++layer().launches;
    if ((ask<cl_command_queue_properties>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
         CL_QUEUE_PROFILING_ENABLE) != 0)
        ++layer().timed_launches;
    if (is_watched) driver().clSetEventCallback(*event, CL_COMPLETE, judge_finished, nullptr);
    if (own) below().clReleaseEvent(own);
    return CL_SUCCESS;
}

/// Gives the platform the name of Mesa's driver. Mesa runs these fills and copies on the host, so it is a
/// violation for an application that sees that name to use them.
void imitate_mesa(Table& table) {
    table.clGetPlatformInfo = [](cl_platform_id platform, cl_platform_info name, std::size_t capacity,
                                 void* value, std::size_t* size) {
        if (name == CL_PLATFORM_NAME) return InfoReply{capacity, value, size}.with("rusticl");
        return below().clGetPlatformInfo(platform, name, capacity, value, size);
    };
    table.clEnqueueFillBuffer = [](auto queue, cl_mem buffer, const void* pattern, std::size_t pattern_size,
                                   std::size_t offset, std::size_t size, auto... rest) {
        if (size > pattern_size) violation("clEnqueueFillBuffer: Mesa fills on the host");
        return below().clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, rest...);
    };
    table.clEnqueueCopyBufferToImage = [](auto...) -> cl_int {
        violation("clEnqueueCopyBufferToImage: Mesa copies on the host");
    };
    table.clEnqueueCopyImageToBuffer = [](auto...) -> cl_int {
        violation("clEnqueueCopyImageToBuffer: Mesa copies on the host");
    };
}

}  // namespace

void add_gpu_behaviour(Table& table) {
    const Modes& modes = layer().modes;
    layer().below_gpu = table;
    table.clEnqueueNDRangeKernel = launch_on_gpu;
    table.clBuildProgram = [](cl_program program, cl_uint count, const cl_device_id* devices, auto... rest) {
        if (count > 0) delay_if_cpu(devices[0]);
        return below().clBuildProgram(program, count, devices, rest...);
    };
    if (modes.watchdog_ms > 0) add_watchdog(table);
    if (modes.mesa) imitate_mesa(table);
    if (modes.slow_clock || modes.no_clock) {
        table.clGetEventProfilingInfo = [](cl_event event, cl_profiling_info name, std::size_t capacity,
                                           void* value, std::size_t* size) {
            cl_ulong stamp = 0;
            if (const cl_int status =
                    below().clGetEventProfilingInfo(event, name, sizeof stamp, &stamp, nullptr))
                return status;
            return InfoReply{capacity, value, size}.with<cl_ulong>(layer().modes.no_clock ? 0 : stamp / 42);
        };
    }
}

}  // namespace sharing_layer
