#include "compute/frames.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/rounding.hpp"

namespace cleave {
namespace {

using enum Packing::Samples;

std::string defines_for(const Device& device, Packing packing) {
    if (packing.samples == Yuv420) return device.is_cpu() ? "#define YUV_VECTORS\n" : "#define YUV\n";
    const auto [type, white] = packing.samples == Byte   ? std::pair{"uchar", 255}
                               : packing.samples == Word ? std::pair{"ushort", 65535}
                                                         : std::pair{"float", 1};
    return fmt::format("#define SAMPLE {}\n#define WHITE {}.0f\n#define CHANNELS {}\n", type, white,
                       packing.channels);
}

void set_yuv_matrix(cl::Kernel& kernel, cl_uint first, Packing packing) {
    const float red = packing.red_share, blue = packing.blue_share, green = 1 - red - blue;
    const float step = packing.is_full_range ? 2.0f / 255 : 2.0f / 224;
    const cl_float2 luma =
        packing.is_full_range ? cl_float2{{1.0f / 255, 0}} : cl_float2{{1.0f / 219, -16.0f / 219}};
    set_arguments(kernel, first, luma,
                  cl_float4{{0, -step * (1 - blue) * blue / green, step * (1 - blue), 0}},
                  cl_float4{{step * (1 - red), -step * (1 - red) * red / green, 0, 0}});
}

/// A work-item for each pixel, or in YUV for each square of `yuv_side`, which a CPU widens to 16.
void launch(const Executor& executor, const cl::Kernel& kernel, Size size, Packing packing,
            std::size_t yuv_side) {
    const Extent share = packing.samples == Yuv420
                             ? Extent{executor.device().is_cpu() ? 16 : yuv_side, yuv_side}
                             : Extent{1, 1};
    executor.launch(kernel, {parts_to_cover(size.width, share[0]), parts_to_cover(size.height, share[1])},
                    {std::min<std::size_t>(64, executor.device().max_group_size), 1});
}

constexpr std::size_t room_for_vector_loads = 32;

}  // namespace

FrameFeed::FrameFeed(Executor& executor, const Catalogue& catalogue, const Run& run, std::size_t input,
                     const Frame& example)
    : executor_(executor),
      packed_(executor.context(), CL_MEM_READ_ONLY,
              example.packing.bytes(example.size) + room_for_vector_loads) {
    for (std::size_t i = 0; i < run.buffers().size(); ++i) {
        if (run.plan().buffers[i].input != input) continue;
        const DeviceImage& image = run.buffers()[i];
        const BufferLayout& layout = image.layout;
        const bool writes_image = layout.storage == Storage::Image && !executor.lends_freely();
        cl::Kernel kernel = executor.programs().kernel(
            fmt::format("{}#define TO_TYPE {}\n#define TO_IMAGE {:d}\n{}",
                        defines_for(executor.device(), example.packing), type_name(layout.format),
                        writes_image, catalogue.engine_source("unpack.cl")),
            "unpack");
        if (example.packing.samples == Yuv420) set_yuv_matrix(kernel, 5, example.packing);
        targets_.push_back({image, kernel});
    }
}

FrameFeed::~FrameFeed() {
    if (!in_flight_.empty()) clWaitForEvents(1, &in_flight_.back().first());
}

void FrameFeed::put(const Frame& frame) {
    if (targets_.empty()) return;
    while (!in_flight_.empty() &&
           in_flight_.front().first.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE)
        in_flight_.pop_front();
    const cl::CommandQueue& queue = executor_.queue();
    cl::Event sent;
    queue.enqueueWriteBuffer(packed_, CL_FALSE, 0, frame.bytes().size(), frame.pixels.get(), nullptr, &sent);
    in_flight_.emplace_back(sent, frame);
    for (Target& target : targets_) {
        const BufferLayout& layout = target.image.layout;
        const auto unpack = [&](const cl::Memory& pixels, int pitch) {
            set_arguments(target.kernel, 0, packed_, pixels, pitch, layout.size.width, layout.size.height);
            launch(executor_, target.kernel, layout.size, frame.packing, 1);
        };
        if (layout.storage == Storage::Image && executor_.lends_freely())
            executor_.lend(target.image, Executor::Access::Write, unpack);
        else
            unpack(target.image.memory(), layout.pitch());
    }
}

FrameTap::FrameTap(Executor& executor, const Catalogue& catalogue, Run& run, Size size, Packing packing)
    : executor_(executor),
      run_(run),
      size_(size),
      packing_(packing),
      packed_(executor.context(), CL_MEM_WRITE_ONLY, packing.bytes(size)),
      kernel_(executor.programs().kernel(
          fmt::format("{}#define FROM_TYPE {}\n{}", defines_for(executor.device(), packing),
                      type_name(run.result().layout.format), catalogue.engine_source("pack.cl")),
          "pack")) {}

std::shared_ptr<FrameTap::Coming> FrameTap::take(Moment moment) {
    const BufferLayout& layout = run_.result().layout;
    const auto pack = [&](const cl::Buffer& pixels, int pitch) {
        set_arguments(kernel_, 0, pixels, pitch, layout.size.width, layout.size.height, packed_, size_.width,
                      size_.height);
        launch(executor_, kernel_, size_, packing_, 2);
    };
    if (const DeviceImage* image = run_.image_behind_result(); image != nullptr && executor_.lends_freely()) {
        run_.enqueue_all_but_last(moment);
        executor_.lend(*image, Executor::Access::Read, pack);
    } else {
        run_.enqueue(moment);
        pack(run_.result().buffer, layout.pitch());
    }
    auto coming = std::make_shared<Coming>();
    coming->frame = Frame::blank(size_, packing_);
    executor_.queue().enqueueReadBuffer(packed_, CL_FALSE, 0, packing_.bytes(size_),
                                        coming->frame.pixels.get(), nullptr, &coming->event);
    executor_.queue().flush();
    return coming;
}

}  // namespace cleave
