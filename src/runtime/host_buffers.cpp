#include "runtime/host_buffers.hpp"

#include "core/stopwatch.hpp"
#include "lessons/baselines/host.hpp"

namespace cleave {
namespace {

std::size_t index_of(const Argument& argument) {
    return std::get<argument::Buffer>(argument).index;
}

}  // namespace

HostBuffers::HostBuffers(const Executor& executor, const Plan& plan, const std::vector<DeviceImage>& buffers)
    : executor_(executor) {
    for (const Launch& launch : plan.launches)
        if (launch.kind == Launch::Kind::Host) host::function_named(launch.kernel);
    for (const Launch& launch : plan.launches) {
        if (launch.kind == Launch::Kind::Kernel) continue;
        for (const Argument& argument : launch.arguments) {
            const std::size_t index = index_of(argument);
            if (copies_.contains(index)) continue;
            const PlannedBuffer& planned = plan.buffers[index];
            Copy& copy =
                copies_[index] = {planned.layout, std::vector<float>(planned.layout.bytes() / sizeof(float))};
            if (planned.input) executor.wait(enqueue(Launch::Kind::ToHost, copy, buffers[index]));
        }
    }
}

HostBuffers::~HostBuffers() {
    for (auto& [index, copy] : copies_)
        if (copy.transfer() != nullptr) clWaitForEvents(1, &copy.transfer());
}

cl::Event HostBuffers::transfer(const Launch& launch, const DeviceImage& on_device) {
    return enqueue(launch.kind, copies_.at(index_of(launch.arguments[0])), on_device);
}

cl::Event HostBuffers::enqueue(Launch::Kind direction, Copy& copy, const DeviceImage& on_device) {
    const cl::CommandQueue& queue = executor_.queue();
    const std::array<cl::size_type, 3> corner{},
        region{static_cast<cl::size_type>(copy.layout.size.width),
               static_cast<cl::size_type>(copy.layout.size.height), 1};
    const bool is_image = copy.layout.storage == Storage::Image, reads = direction == Launch::Kind::ToHost;
    float* values = copy.values.data();
    cl::Event event;
    if (is_image && reads)
        queue.enqueueReadImage(on_device.image, CL_FALSE, corner, region, 0, 0, values, nullptr, &event);
    else if (is_image)
        queue.enqueueWriteImage(on_device.image, CL_FALSE, corner, region, 0, 0, values, nullptr, &event);
    else if (reads)
        queue.enqueueReadBuffer(on_device.buffer, CL_FALSE, 0, copy.layout.bytes(), values, nullptr, &event);
    else
        queue.enqueueWriteBuffer(on_device.buffer, CL_FALSE, 0, copy.layout.bytes(), values, nullptr, &event);
    return copy.transfer = event;
}

double HostBuffers::call(const Launch& launch) {
    executor_.queue().flush();  // so that the device works meanwhile
    host::Call call{.numbers = launch.numbers};
    for (const Argument& argument : launch.arguments) {
        Copy& copy = copies_.at(index_of(argument));
        if (copy.transfer() != nullptr) copy.transfer.wait();
        call.inputs.push_back({copy.values.data(), copy.layout.size.width, copy.layout.size.height,
                               copy.layout.format == Format::Float ? 1 : 4});
    }
    call.out = call.inputs.back();
    call.inputs.pop_back();
    const host::Function function = host::function_named(launch.kernel);
    try {
        const Stopwatch stopwatch;
        function(call);
        return stopwatch.ms();
    } catch (const Error& error) {
        throw Error("'{}' cannot run {} on the host: {}", launch.stages.at(0), launch.kernel, error.what());
    }
}

}  // namespace cleave
