#include "runtime/host_buffers.hpp"

#include <array>

#include "core/error.hpp"
#include "core/host_function.hpp"
#include "core/timing/stopwatch.hpp"

namespace cleave {

HostBuffers::HostBuffers(const Executor& executor, const Plan& plan, const std::vector<DeviceImage>& buffers)
    : executor_(executor) {
    for (const Launch& launch : plan.launches) {
        if (launch.is_kernel()) continue;
        for (const std::size_t index : launch.buffers()) {
            if (copies_.contains(index)) continue;
            const PlannedBuffer& planned = plan.buffers[index];
            Copy& copy =
                copies_[index] = {planned.layout, std::vector<float>(planned.layout.bytes() / sizeof(float))};
            if (planned.input)
                executor.wait(enqueue(BufferTransfer::Direction::ToHost, copy, buffers[index]));
        }
    }
}

HostBuffers::~HostBuffers() {
    for (auto& [index, copy] : copies_)
        if (copy.transfer() != nullptr) clWaitForEvents(1, &copy.transfer());
}

cl::Event HostBuffers::transfer(const BufferTransfer& wanted, const DeviceImage& on_device) {
    return enqueue(wanted.direction, copies_.at(wanted.buffer), on_device);
}

cl::Event HostBuffers::enqueue(BufferTransfer::Direction direction, Copy& copy,
                               const DeviceImage& on_device) {
    const cl::CommandQueue& queue = executor_.queue();
    const std::array<cl::size_type, 3> corner{},
        region{static_cast<cl::size_type>(copy.layout.size.width),
               static_cast<cl::size_type>(copy.layout.size.height), 1};
    const bool is_image = copy.layout.storage == Storage::Image,
               reads = direction == BufferTransfer::Direction::ToHost;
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
    executor_.queue().flush();  // lets the device work while the function runs
    const auto& wanted = std::get<HostCall>(launch.work);
    host::Call call{.numbers = wanted.numbers};
    for (const std::size_t buffer : launch.buffers()) {
        Copy& copy = copies_.at(buffer);
        if (copy.transfer() != nullptr) copy.transfer.wait();
        call.inputs.push_back({copy.values.data(), copy.layout.size.width, copy.layout.size.height,
                               copy.layout.format == Format::Float ? 1 : 4});
    }
    call.out = call.inputs.back();
    call.inputs.pop_back();

    try {
        const Stopwatch stopwatch;
        wanted.function(call);
        return stopwatch.ms();
    } catch (const Error& error) {
        throw Error("'{}' cannot run {} on the host: {}", launch.stages.at(0), wanted.name, error.what());
    }
}

}  // namespace cleave
