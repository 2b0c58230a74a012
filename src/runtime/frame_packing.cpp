#include "runtime/frame_packing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/rounding.hpp"

namespace cleave {
namespace {

using enum Packing::Samples;

/// Returns whether the kernel converts 16 pixels at a time, which a CPU does for the common kinds of YUV.
bool uses_vectors(const Device& device, const Packing& packing) {
    const Planes& planes = packing.planes;
    return packing.samples == Planar && device.is_cpu() && planes.has_half_width() && !planes.has_alpha &&
           !planes.is_reversible && !planes.keeps_excess;
}

std::string defines_for(const Device& device, const Packing& packing) {
    if (const Planes& planes = packing.planes; packing.samples == Planar)
        return fmt::format(
            "#define {}\n#define SAMPLE {}\n#define BITS {}\n#define HALF_WIDTH {:d}\n#define HALF_HEIGHT "
            "{:d}\n"
            "#define FIELDS {}\n#define CHROMA {:d}\n#define ALPHA {:d}\n#define REVERSIBLE {:d}\n#define "
            "CLAMPS {:d}\n",
            uses_vectors(device, packing) ? "PLANES_BY_VECTORS" : "PLANES",
            planes.bits > 8 ? "ushort" : "uchar", planes.bits, planes.has_half_width(),
            planes.has_half_height(), planes.is_interlaced && planes.has_half_height() ? 2 : 1,
            planes.model != Planes::Model::Grey, planes.has_alpha, planes.is_reversible,
            !planes.keeps_excess);
    const auto [type, white] = packing.samples == Byte   ? std::pair{"uchar", 255}
                               : packing.samples == Word ? std::pair{"ushort", 65535}
                                                         : std::pair{"float", 1};
    return fmt::format("#define SAMPLE {}\n#define WHITE {}.0f\n#define CHANNELS {}\n#define IS_DATA {:d}\n",
                       type, white, packing.channels, packing.is_data);
}

/// The sample values that stand for black and for neutral chroma, and the spans of the luma and chroma
/// ranges.
struct StoredLevels {
    float black, neutral, luma_span, chroma_span;

    explicit StoredLevels(const Planes& planes) {
        const auto scale = static_cast<float>(1 << (planes.bits - 8)), top = 256 * scale - 1;
        black = planes.is_full_range ? 0 : 16 * scale;
        neutral = 128 * scale;
        luma_span = planes.is_full_range ? top : 219 * scale;
        chroma_span = planes.is_full_range ? top : 224 * scale;
    }
};

void set_matrix_from_yuv(cl::Kernel& kernel, cl_uint first, const Planes& planes) {
    const float red = planes.red_share, blue = planes.blue_share, green = 1 - red - blue;
    const StoredLevels levels(planes);
    const float step = 2 / levels.chroma_span;
    set_arguments(kernel, first, cl_float2{{1 / levels.luma_span, -levels.black / levels.luma_span}},
                  cl_float4{{0, -step * (1 - blue) * blue / green, step * (1 - blue), 0}},
                  cl_float4{{step * (1 - red), -step * (1 - red) * red / green, 0, 0}});
}

/// Sets three arguments, one for each plane, to the weights of red, green and blue and an offset. The offset
/// includes 0.5, so that the kernel rounds to the nearest value.
void set_matrix_to_planes(cl::Kernel& kernel, cl_uint first, const Planes& planes) {
    const float red = planes.red_share, blue = planes.blue_share, green = 1 - red - blue;
    const StoredLevels levels(planes);
    const float span = levels.luma_span, black = levels.black + 0.5f, neutral = levels.neutral + 0.5f;
    const float u = levels.chroma_span / (2 - 2 * blue), v = levels.chroma_span / (2 - 2 * red);
    if (planes.model == Planes::Model::Rgb)
        set_arguments(kernel, first, cl_float4{{0, span, 0, black}}, cl_float4{{0, 0, span, black}},
                      cl_float4{{span, 0, 0, black}});
    else
        set_arguments(kernel, first, cl_float4{{span * red, span * green, span * blue, black}},
                      cl_float4{{-u * red, -u * green, u * (1 - blue), neutral}},
                      cl_float4{{v * (1 - red), -v * green, -v * blue, neutral}});
}

/// Launches a work-item for each block of pixels. A kernel that uses vectors has blocks that are 16 pixels
/// wide.
void launch(const Executor& executor, const cl::Kernel& kernel, Size size, const Packing& packing,
            Extent block) {
    if (uses_vectors(executor.device(), packing)) block[0] = 16;
    executor.launch(kernel, {ceil_div(size.width, block[0]), ceil_div(size.height, block[1])},
                    {std::min<std::size_t>(64, executor.device().max_group_size), 1});
}

constexpr std::size_t vector_load_padding = 64;

cl::Buffer packed_buffer(const Executor& executor, cl_mem_flags flags, const Packing& packing, Size size) {
    const std::size_t bytes = packing.bytes(size) + vector_load_padding;
    if (bytes > executor.device().largest_allocation)
        throw Error("a packed {}x{} frame needs {} MiB in one piece, and {} allows {} MiB", size.width,
                    size.height, ceil_div(bytes, 1U << 20), executor.device().name,
                    executor.device().largest_allocation >> 20);
    return {executor.context(), flags, bytes};
}

}  // namespace

FrameFeed::FrameFeed(Executor& executor, const Catalogue& catalogue, const PlanRunner& runner,
                     std::size_t input, const Frame& example)
    : executor_(executor),
      packing_(example.packing),
      packed_(packed_buffer(executor, CL_MEM_READ_ONLY, example.packing, example.size)) {
    std::vector<DeviceImage> images;
    for (std::size_t i = 0; i < runner.buffers().size(); ++i)
        if (runner.plan().buffers[i].input == input) images.push_back(runner.buffers()[i]);
    if (const auto& conversions = runner.frame_conversions();
        conversions.contains(input) && !images.empty()) {
        convert_ = conversions.at(input);
        const Format format = example.packing.channels == 1 ? Format::Float : Format::Float4;
        converted_ = std::exchange(images, {executor.allocate_or_spill({example.size, format})});
    }
    for (const DeviceImage& image : images) {
        const BufferLayout& layout = image.layout;
        const bool writes_image = layout.storage == Storage::Image && !executor.maps_images_in_place();
        cl::Kernel kernel = executor.programs().kernel(
            fmt::format("{}#define TO_TYPE {}\n#define TO_IMAGE {:d}\n{}",
                        defines_for(executor.device(), example.packing), type_name(layout.format),
                        writes_image, catalogue.engine_source("unpack.cl")),
            "unpack");
        if (example.packing.samples == Planar) set_matrix_from_yuv(kernel, 6, example.packing.planes);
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
    for (Target& target : targets_) unpack(target);
    if (!convert_) return;
    Image image = executor_.download(targets_[0].image);
    convert_(image);
    for (const DeviceImage& own : converted_) executor_.upload(image, own);
}

void FrameFeed::unpack(Target& target) {
    const BufferLayout& layout = target.image.layout;
    const int height = layout.size.height;
    const auto unpack_rows = [&](const cl::Memory& pixels, int pitch, int top, int rows) {
        set_arguments(target.kernel, 0, packed_, pixels, pitch, layout.size.width, layout.size.height, top);
        launch(executor_, target.kernel, {layout.size.width, rows}, packing_, {1, 1});
    };
    if (layout.storage == Storage::Image && executor_.maps_images_in_place())
        return executor_.use_as_buffer(
            target.image, Executor::Access::Write,
            [&](const cl::Buffer& pixels, int pitch) { unpack_rows(pixels, pitch, 0, layout.size.height); });
    if (!target.image.spilled) return unpack_rows(target.image.memory(), layout.pitch(), 0, height);
    for (int top = 0, rows = executor_.rows_per_tile(target.image); top < height; top += rows) {
        const DeviceImage tile = executor_.fetch_rows(target.image, top, std::min(rows, height - top));
        unpack_rows(tile.buffer, layout.pitch(), top, tile.layout.size.height);
        executor_.store_rows(tile, target.image, top);
    }
}

FramePacker::FramePacker(Executor& executor, const Catalogue& catalogue, Format from, Size size,
                         Packing packing)
    : executor_(executor),
      size_(size),
      packing_(packing),
      packed_(packed_buffer(executor, CL_MEM_WRITE_ONLY, packing, size)),
      kernel_(executor.programs().kernel(
          fmt::format("{}#define FROM_TYPE {}\n{}", defines_for(executor.device(), packing), type_name(from),
                      catalogue.engine_source("pack.cl")),
          "pack")) {
    if (packing.samples == Planar) set_matrix_to_planes(kernel_, 9, packing.planes);
}

std::shared_ptr<FramePacker::PendingFrame> FramePacker::take(PlanRunner& runner, FrameInputs frame_inputs) {
    const BufferLayout& layout = runner.result().layout;
    if (const DeviceImage* image = runner.image_copied_to_result();
        image != nullptr && executor_.maps_images_in_place()) {
        runner.enqueue_all_but_last(frame_inputs);
        executor_.use_as_buffer(*image, Executor::Access::Read, [&](const cl::Buffer& pixels, int pitch) {
            pack_rows(pixels, pitch, layout.size, 0, 0, size_.height);
        });
    } else {
        runner.enqueue(frame_inputs);
        pack(runner.result());
    }
    return read();
}

std::shared_ptr<FramePacker::PendingFrame> FramePacker::take(const Image& image) {
    if (!uploaded_)
        uploaded_ = executor_.allocate_or_spill({image.size, float_format(image.channels, false)});
    executor_.upload(image, *uploaded_);
    pack(*uploaded_);
    return read();
}

void FramePacker::pack(const DeviceImage& picture) {
    const Size size = picture.layout.size;
    if (!picture.spilled) return pack_rows(picture.buffer, picture.layout.pitch(), size, 0, 0, size_.height);
    // Two fields of chroma at half the height repeat every four rows, and their filter reaches no further.
    constexpr int margin = 4;
    const int rows = round_up_to_multiple(executor_.rows_per_tile(picture), margin);
    for (int top = 0; top < size_.height; top += rows) {
        const int first = std::clamp(top - margin, 0, size.height - 1),
                  end = std::min(top + rows + margin, size.height);
        pack_rows(executor_.fetch_rows(picture, first, end - first).buffer, picture.layout.pitch(), size,
                  first, top, std::min(rows, size_.height - top));
        executor_.finish();
    }
}

void FramePacker::pack_rows(const cl::Buffer& pixels, int pitch, Size size, int first_held, int top,
                            int rows) {
    const bool is_planar = packing_.samples == Planar;
    const Extent block{is_planar && packing_.planes.has_half_width() ? 2u : 1u,
                       is_planar && packing_.planes.has_half_height() ? 2u : 1u};
    set_arguments(kernel_, 0, pixels, pitch, size.width, size.height, first_held,
                  top / static_cast<int>(block[1]), packed_, size_.width, size_.height);
    launch(executor_, kernel_, {size_.width, rows}, packing_, block);
}

std::shared_ptr<FramePacker::PendingFrame> FramePacker::read() {
    auto pending = std::make_shared<PendingFrame>();
    pending->frame = Frame::blank(size_, packing_);
    executor_.queue().enqueueReadBuffer(packed_, CL_FALSE, 0, packing_.bytes(size_),
                                        pending->frame.pixels.get(), nullptr, &pending->event);
    executor_.queue().flush();
    return pending;
}

}  // namespace cleave
