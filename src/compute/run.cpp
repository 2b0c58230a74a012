#include "compute/run.hpp"

#include "core/error.hpp"
#include "core/overloaded.hpp"

namespace cleave {

void FrameEvents::record(Timings& timings) const {
    for (std::size_t i = 0; i < timings.kernels.size(); ++i)
        timings.kernels[i].ms.add(device_ms(kernels.at(i)));
}

Run::Run(Executor& executor, Plan plan, std::vector<DeviceImage> buffers)
    : executor_(executor), plan_(std::move(plan)), buffers_(std::move(buffers)) {
    for (Launch& launch : plan_.launches) {
        cl::Kernel& kernel =
            kernels_.emplace_back(executor.programs().kernel(launch.source, launch.kernel, launch.origin));
        if (kernel.getInfo<CL_KERNEL_NUM_ARGS>() != launch.arguments.size())
            throw Error("{}: error: cannot tell which arguments '{}' has; take them out of macros and #if",
                        launch.origin, launch.kernel);
        for (cl_uint i = 0; i < launch.arguments.size(); ++i)
            std::visit(
                Overloaded{
                    [&](int value) { kernel.setArg(i, value); },
                    [&](float value) { kernel.setArg(i, value); },
                    [&](argument::Bytes& value) { kernel.setArg(i, value.bytes.size(), value.bytes.data()); },
                    [&](argument::Buffer buffer) { kernel.setArg(i, buffers_[buffer.index].memory()); },
                    [&](argument::Local local) { kernel.setArg(i, cl::Local(local.bytes)); },
                    [&](argument::Sampler) {
                        kernel.setArg(i, samplers_.emplace_back(executor.context(), CL_FALSE,
                                                                CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST));
                    },
                    [&](argument::Data& data) {
                        kernel.setArg(i, constants_.emplace_back(
                                             executor.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                             data.words.size() * sizeof data.words[0], data.words.data()));
                    },
                    [](auto& /*set for each frame*/) {}},
                launch.arguments[i]);
    }
}

std::optional<Run::Copy> Run::as_copy(const Launch& launch) const {
    if (!launch.stages.empty() || launch.kernel != "convert") return std::nullopt;
    const auto* target = std::get_if<argument::Buffer>(&launch.arguments[2]);
    if (target == nullptr) return std::nullopt;
    const DeviceImage &from = buffers_[std::get<argument::Buffer>(launch.arguments[0]).index],
                      &to = buffers_[target->index];
    const auto is_bare = [](const BufferLayout& layout) {
        return layout.format == Format::Float4 && layout.pitch() == layout.size.width;
    };
    const bool from_image = from.layout.storage == Storage::Image,
               to_image = to.layout.storage == Storage::Image;
    if (from_image == to_image || !is_bare(from.layout) || !is_bare(to.layout)) return std::nullopt;
    return Copy{from, to};
}

const DeviceImage* Run::image_behind_result() const {
    const auto copy = plan_.launches.empty() ? std::nullopt : as_copy(plan_.launches.back());
    return copy && &copy->to == &result() ? &copy->from : nullptr;
}

cl::Event Run::launch(std::size_t index, Moment moment, const cl::Memory* shared_image) {
    const Launch& launch = plan_.launches[index];
    cl::Kernel& kernel = kernels_[index];
    try {
        // On a CPU, this takes an eighth of the time of a kernel that calls read_imagef or write_imagef.
        if (const auto copy = as_copy(launch)) return executor_.copy(copy->from, copy->to);
        for (const std::size_t buffer : launch.cleared) executor_.clear(buffers_[buffer]);
        for (cl_uint i = 0; i < launch.arguments.size(); ++i)
            std::visit(Overloaded{[&](argument::Time) { kernel.setArg(i, moment.time); },
                                  [&](argument::Frame) { kernel.setArg(i, moment.frame); },
                                  [&](argument::SharedImage) { kernel.setArg(i, *shared_image); },
                                  [](const auto& /*set already*/) {}},
                       launch.arguments[i]);
        const auto range = [](Extent extent) { return cl::NDRange(extent[0], extent[1]); };
        cl::Event event;
        executor_.queue().enqueueNDRangeKernel(kernel, cl::NullRange, range(launch.items),
                                               launch.group_size ? range(*launch.group_size) : cl::NullRange,
                                               nullptr, &event);
        return event;
    } catch (const cl::Error& error) {
        throw Error("{}kernel {}: {}", launch.origin.empty() ? "" : launch.origin + ": ", launch.kernel,
                    describe(error));
    }
}

FrameEvents Run::enqueue(Moment moment, const cl::Memory* shared_image) {
    FrameEvents events;
    for (std::size_t i = 0; i < kernels_.size(); ++i)
        events.kernels.push_back(launch(i, moment, shared_image));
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
        if (!launch.for_view) timings.kernels.push_back({launch.stages, launch.kernel, Samples(capacity)});
    return timings;
}

}  // namespace cleave
