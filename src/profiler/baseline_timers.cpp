#include "profiler/baseline_timers.hpp"

#include <algorithm>
#include <string>

#include "core/timing/stopwatch.hpp"

namespace cleave {
namespace {

cl::Kernel baseline_kernel(Engine& engine, const std::string& name) {
    return engine.executor().programs().kernel(engine.catalogue().engine_source("yardsticks.cl"), name);
}

cl::Buffer float4_buffer(const Executor& executor, std::size_t count) {
    return executor.allocate({{static_cast<int>(count), 1}, Format::Float4, Storage::Packed}).buffer;
}

}  // namespace

Timer launch_timer(Engine& engine) {
    const Executor& executor = engine.executor();
    return
        [&executor, kernel = baseline_kernel(engine, "nothing"), out = float4_buffer(executor, 1)]() mutable {
            constexpr int batch_size = 32;
            const Stopwatch stopwatch;
            for (int i = 0; i < batch_size; ++i) {
                cl::Event event;  // a real frame's launches also have events
                kernel.setArg(0, out);
                executor.queue().enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1, nullptr, &event);
            }
            executor.finish();
            return stopwatch.ms() / batch_size;
        };
}

// Beyond the size of the caches, the time is proportional to the bytes. So only a part of a large copy is
// measured, and its time is scaled up.
Timer copy_timer(Engine& engine, std::size_t bytes) {
    const Executor& executor = engine.executor();
    const Device& device = executor.device();
    const std::size_t wanted = std::max<std::size_t>(1, bytes / 2 / sizeof(cl_float4)),
                      count = std::min<std::size_t>(
                          {wanted, std::size_t{1} << 24, device.largest_allocation / sizeof(cl_float4)});
    const bool is_cpu = device.is_cpu();
    cl::Kernel kernel = baseline_kernel(engine, "copy");
    const std::size_t per_item = is_cpu ? count / (std::size_t{4} * device.compute_units) + 1 : 1,
                      group = is_cpu ? 1 : executor.allowed_group(kernel, {256, 1})[0],
                      items = (count / per_item / group + 1) * group;
    const cl::Buffer in = float4_buffer(executor, count), out = float4_buffer(executor, count);
    return [=, &executor]() mutable {
        set_arguments(kernel, 0, in, out, static_cast<cl_uint>(count), static_cast<cl_uint>(per_item));
        const double ms = executor.time_of([&] {
            cl::Event event;
            executor.queue().enqueueNDRangeKernel(kernel, cl::NullRange, items, group, nullptr, &event);
            return event;
        });
        return std::max(1e-6, ms) * static_cast<double>(wanted) / static_cast<double>(count);
    };
}

}  // namespace cleave
