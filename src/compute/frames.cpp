#include "compute/frames.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cleave {
namespace {

using enum Packing::Samples;

std::string defines_for(Packing packing) {
    if (packing.samples == Yuv420) return "#define YUV\n";
    const auto [type, white] = packing.samples == Byte   ? std::pair{"uchar", 255}
                               : packing.samples == Word ? std::pair{"ushort", 65535}
                                                         : std::pair{"float", 1};
    return fmt::format("#define SAMPLE {}\n#define WHITE {}.0f\n#define CHANNELS {}\n", type, white,
                       packing.channels);
}

template <typename... Arguments>
void set_arguments(cl::Kernel& kernel, cl_uint first, const Arguments&... arguments) {
    (kernel.setArg(first++, arguments), ...);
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

/// A work-item for each pixel, or in YUV for each 16 across and `yuv_rows` down.
void launch(const Executor& executor, const cl::Kernel& kernel, Size size, Packing packing,
            std::size_t yuv_rows) {
    const Extent share = packing.samples == Yuv420 ? Extent{16, yuv_rows} : Extent{1, 1};
    const Extent group{std::min<std::size_t>(64, executor.device().max_group_size), 1};
    Launch shape;
    shape.cover({(size.width + share[0] - 1) / share[0], (size.height + share[1] - 1) / share[1]}, group);
    executor.queue().enqueueNDRangeKernel(kernel, cl::NullRange, {shape.items[0], shape.items[1]},
                                          {group[0], group[1]});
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
        // On a CPU, filling a buffer and copying it takes a third of the time of write_imagef.
        const cl::Buffer unpacked =
            layout.storage == Storage::Image
                ? executor.allocate({layout.size, layout.format, Storage::Packed}).buffer
                : image.buffer;
        cl::Kernel kernel = executor.programs().kernel(
            fmt::format("{}#define TO_TYPE {}\n{}", defines_for(example.packing), type_name(layout.format),
                        catalogue.engine_source("unpack.cl")),
            "unpack");
        set_arguments(kernel, 0, packed_, unpacked, layout.pitch(), layout.size.width, layout.size.height);
        if (example.packing.samples == Yuv420) set_yuv_matrix(kernel, 5, example.packing);
        targets_.push_back({image, unpacked, kernel});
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
    for (const auto& [image, unpacked, kernel] : targets_) {
        const Size size = image.layout.size;
        launch(executor_, kernel, size, frame.packing, 1);
        if (image.layout.storage == Storage::Image)
            queue.enqueueCopyBufferToImage(
                unpacked, image.image, 0, {0, 0, 0},
                {static_cast<std::size_t>(size.width), static_cast<std::size_t>(size.height), 1});
    }
}

FrameTap::FrameTap(Executor& executor, const Catalogue& catalogue, const DeviceImage& result, Size size,
                   Packing packing)
    : executor_(executor),
      size_(size),
      packing_(packing),
      packed_(executor.context(), CL_MEM_WRITE_ONLY, packing.bytes(size)),
      kernel_(executor.programs().kernel(
          fmt::format("{}#define FROM_TYPE {}\n{}", defines_for(packing), type_name(result.layout.format),
                      catalogue.engine_source("pack.cl")),
          "pack")) {
    const BufferLayout& layout = result.layout;
    set_arguments(kernel_, 0, result.buffer, layout.pitch(), layout.size.width, layout.size.height, packed_,
                  size.width, size.height);
}

std::shared_ptr<FrameTap::Coming> FrameTap::take() {
    launch(executor_, kernel_, size_, packing_, 2);
    auto coming = std::make_shared<Coming>();
    coming->frame = Frame::blank(size_, packing_);
    executor_.queue().enqueueReadBuffer(packed_, CL_FALSE, 0, packing_.bytes(size_),
                                        coming->frame.pixels.get(), nullptr, &coming->event);
    executor_.queue().flush();
    return coming;
}

}  // namespace cleave
