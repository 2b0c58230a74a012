#include "model/frame/device_replay.hpp"

#include <array>

#include "runtime/kernel_arguments.hpp"
#include "runtime/launch_pacer.hpp"

namespace cleave::model {
namespace {

std::array<cl::size_type, 3> region_of(const BufferLayout& layout) {
    const Extent size = extent_of(layout.size);
    return {size[0], size[1], 1};
}

}  // namespace

DeviceReplay::DeviceReplay(Executor& executor, const Plan& plan, std::span<const FrameBuffer> buffers)
    : executor_(executor), plan_(plan) {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        const DeviceImage& on_device = buffers_.emplace_back(executor.allocate(plan.buffers[i].layout));
        if (!plan.buffers[i].input) continue;
        const std::vector<std::uint8_t>& bytes = *buffers[i].picture.spilled;
        if (on_device.layout.storage == Storage::Image)
            executor.queue().enqueueWriteImage(on_device.image, CL_TRUE, {}, region_of(on_device.layout), 0,
                                               0, bytes.data());
        else
            executor.queue().enqueueWriteBuffer(on_device.buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    }
}

void DeviceReplay::run(std::span<const Command> commands, const std::stop_token& stop) {
    for (; commands_run_ < commands.size(); ++commands_run_) {
        if (stop.stop_requested()) throw Cancelled{};
        if (plan_.launches[commands[commands_run_].launch].is_kernel()) launch(commands[commands_run_]);
    }
}

void DeviceReplay::launch(const Command& command) {
    const Launch& planned = plan_.launches[command.launch];
    if (planned.note && buffers_[command.used[0]].layout.storage == Storage::Image) return;
    const KernelCall& call = planned.kernel();
    for (const std::size_t buffer : command.cleared) executor_.clear(buffers_[buffer]);
    cl::Kernel kernel = executor_.programs().kernel(call.code);
    ConstantArguments constants;
    constants.set(executor_.context(), kernel, command.arguments);
    for (cl_uint i = 0; i < command.arguments.size(); ++i)
        if (const auto* buffer = std::get_if<argument::Buffer>(&command.arguments[i]))
            kernel.setArg(i, buffers_[buffer->index].memory());
    const auto range_of = [](Extent extent) { return cl::NDRange(extent[0], extent[1]); };
    executor_.queue().enqueueNDRangeKernel(
        kernel, call.first_item == Extent{} ? cl::NullRange : range_of(call.first_item), range_of(call.items),
        call.group_size ? range_of(*call.group_size) : cl::NullRange);
    executor_.finish();
}

void DeviceReplay::read(std::size_t index, FrameBuffer& buffer) const {
    const DeviceImage& on_device = buffers_[index];
    std::vector<std::uint8_t>& bytes = *buffer.picture.spilled;
    if (on_device.layout.storage == Storage::Image)
        executor_.queue().enqueueReadImage(on_device.image, CL_TRUE, {}, region_of(on_device.layout), 0, 0,
                                           bytes.data());
    else
        executor_.queue().enqueueReadBuffer(on_device.buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    buffer.is_unfinished = false;
}

}  // namespace cleave::model
