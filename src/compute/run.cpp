#include "compute/run.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/overloaded.hpp"

namespace cleave {

void FrameEvents::record(Timings& timings) const {
    for (std::size_t i = 0; i < kernels.size(); ++i) timings.kernels.at(i).ms.add(device_ms(kernels[i]));
}

Run::Run(Executor& executor, Plan plan, std::span<const DeviceImage> inputs, const Run* previous)
    : executor_(executor), plan_(std::move(plan)) {
    std::vector<DeviceImage> spare;
    for (std::size_t i = 0; previous != nullptr && i < previous->buffers_.size(); ++i)
        if (!previous->plan_.buffers[i].input) spare.push_back(previous->buffers_[i]);

    for (const PlannedBuffer& planned : plan_.buffers) {
        if (planned.input) {
            buffers_.push_back(inputs[*planned.input]);
        } else if (const auto fit = std::ranges::find(spare, planned.layout, &DeviceImage::layout);
                   fit != spare.end()) {
            buffers_.push_back(*fit);
            spare.erase(fit);
        } else {
            buffers_.push_back(executor.allocate(planned.layout));
        }
    }

    for (const Launch& launch : plan_.launches) {
        cl::Kernel& kernel = kernels_.emplace_back(executor.kernel(launch.source, launch.kernel));
        for (cl_uint i = 0; i < launch.arguments.size(); ++i)
            std::visit(
                Overloaded{[&](int value) { kernel.setArg(i, value); },
                           [&](float value) { kernel.setArg(i, value); },
                           [&](argument::Buffer buffer) { kernel.setArg(i, buffers_[buffer.index].buffer); },
                           [&](const argument::Table& table) { kernel.setArg(i, executor.table(table)); },
                           [](const auto& /*set for each frame*/) {}},
                launch.arguments[i]);
    }
}

FrameEvents Run::enqueue(Moment moment, const cl::Memory* shared_image) {
    FrameEvents events;
    for (std::size_t k = 0; k < kernels_.size(); ++k) {
        const Launch& launch = plan_.launches[k];
        cl::Kernel& kernel = kernels_[k];
        try {
            for (cl_uint i = 0; i < launch.arguments.size(); ++i)
                std::visit(Overloaded{[&](argument::Time) { kernel.setArg(i, moment.time); },
                                      [&](argument::Frame) { kernel.setArg(i, moment.frame); },
                                      [&](argument::SharedImage) { kernel.setArg(i, *shared_image); },
                                      [](const auto& /*set already*/) {}},
                           launch.arguments[i]);
            const auto [across, down] = launch.group_size;
            executor_.queue().enqueueNDRangeKernel(kernel, cl::NullRange,
                                                   {launch.groups[0] * across, launch.groups[1] * down},
                                                   {across, down}, nullptr, &events.kernels.emplace_back());
        } catch (const cl::Error& error) {
            throw Error("kernel {}: {}", launch.kernel, describe(error));
        }
    }
    executor_.queue().flush();
    return events;
}

Image Run::render(Moment moment) {
    enqueue(moment);
    return executor_.download(result());
}

Timings Run::blank_timings(const std::string& variant, std::size_t capacity) const {
    Timings timings{variant, Samples(capacity)};
    for (const Launch& launch : plan_.launches)
        timings.kernels.push_back({launch.stages, launch.kernel, Samples(capacity)});
    return timings;
}

}  // namespace cleave
