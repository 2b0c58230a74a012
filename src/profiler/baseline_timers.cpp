#include "profiler/baseline_timers.hpp"

#include <algorithm>

#include "core/timing/stopwatch.hpp"

namespace cleave {
namespace {

cl::Kernel yardstick(Engine& engine, const std::string& name) {
    return engine.executor().programs().kernel(engine.catalogue().engine_source("yardsticks.cl"), name);
}

cl::Buffer vectors(const Executor& executor, std::size_t count) {
    return executor.allocate({{static_cast<int>(count), 1}, Format::Float4, Storage::Packed}).buffer;
}

}  // namespace

Timer launch_timer(Engine& engine) {
    const Executor& executor = engine.executor();
    return [&executor, kernel = yardstick(engine, "nothing"), out = vectors(executor, 1)]() mutable {
        constexpr int train = 32;
        const Stopwatch stopwatch;
        for (int i = 0; i < train; ++i) {
            cl::Event event;  // as a frame's launches have
            kernel.setArg(0, out);
            executor.queue().enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1, nullptr, &event);
        }
        executor.queue().finish();
        return stopwatch.ms() / train;
    };
}

// Past any cache the time grows with the bytes, so a large copy is measured in part.
Timer copy_timer(Engine& engine, std::size_t bytes) {
    const Executor& executor = engine.executor();
    const Device& device = executor.device();
    const std::size_t wanted = std::max<std::size_t>(1, bytes / 2 / sizeof(cl_float4)),
                      count = std::min<std::size_t>(
                          {wanted, std::size_t{1} << 24, device.largest_allocation / sizeof(cl_float4)});
    const bool is_cpu = device.is_cpu();
    cl::Kernel kernel = yardstick(engine, "copy");
    const std::size_t run = is_cpu ? count / (std::size_t{4} * device.compute_units) + 1 : 1,
                      group = is_cpu ? 1 : executor.allowed_group(kernel, {256, 1})[0],
                      items = (count / run / group + 1) * group;
    const cl::Buffer in = vectors(executor, count), out = vectors(executor, count);
    return [=, &executor]() mutable {
        set_arguments(kernel, 0, in, out, static_cast<cl_uint>(count), static_cast<cl_uint>(run));
        const double ms = executor.time_of([&] {
            cl::Event event;
            executor.queue().enqueueNDRangeKernel(kernel, cl::NullRange, items, group, nullptr, &event);
            return event;
        });
        return std::max(1e-6, ms) * static_cast<double>(wanted) / static_cast<double>(count);
    };
}

}  // namespace cleave
