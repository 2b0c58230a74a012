// These checks test each way in which results come back from a device, other than through OpenGL.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/image/image_view.hpp"
#include "doctor/check.hpp"
#include "runtime/pixel_statistics.hpp"

namespace cleave::doctor {
namespace {

using reference::Picture;

/// No vector width, tile or padded row divides this size evenly.
constexpr Size odd_size{203, 77};

Result check_reading(const CheckContext& context) {
    Executor executor(context.device);
    const Image grid = reference::rough_grid(odd_size);
    const auto prepared = Engine(context.catalogue, executor).prepare(context.request("copy", &grid));
    context.require_correct("a whole picture", prepared->run.render({}), Picture(grid), 0);
    constexpr Rect part{31, 9, {57, 13}};
    context.require_correct("a part", executor.download(prepared->run.result(), part),
                            Picture(cropped(grid, part)), 0);

    const BufferLayout packed{odd_size, Format::Float, Storage::Packed};
    const DeviceImage from = DeviceImage::on_host(packed), to = DeviceImage::on_host(packed);
    executor.upload(grid, from);
    executor.store_rows(executor.fetch_rows(from, 0, odd_size.height), to, 0);
    context.require_correct("a tile", executor.download(to), Picture(grid), 0);
    return passed("a whole picture, a part and a tile come back bit for bit");
}

Result check_mapping(const CheckContext& context) {
    Executor executor(context.device);
    const Image grid = reference::rough_grid({256, 77});  // so that its rows have no padding
    const auto prepared = Engine(context.catalogue, executor).prepare(context.request("copy", &grid));
    prepared->run.enqueue({});
    Image seen{grid.size, 1, 0, std::vector<float>(grid.values.size())};
    const std::size_t bytes = seen.values.size() * sizeof(float);
    const cl::Buffer& result = prepared->run.result().buffer;
    void* mapped = executor.queue().enqueueMapBuffer(result, CL_TRUE, CL_MAP_READ, 0, bytes);
    std::memcpy(seen.values.data(), mapped, bytes);
    executor.queue().enqueueUnmapMemObject(result, mapped);
    context.require_correct("a mapped picture", seen, Picture(grid), 0);
    return passed("a mapped picture comes back bit for bit");
}

Result check_images(const CheckContext& context) {
    if (!context.device.largest_image) return skipped("the device has no image support");
    const Executor executor(context.device);
    const Image picture = copy_of(*test_picture(odd_size).image);
    const DeviceImage image = executor.allocate({odd_size, Format::Float4, Storage::Image});
    executor.upload(picture, image);
    Image seen{odd_size, 4, 0, std::vector<float>(picture.values.size())};
    executor.queue().enqueueReadImage(image.image, CL_TRUE, {0, 0, 0}, {odd_size.width, odd_size.height, 1},
                                      0, 0, seen.values.data());
    context.require_correct("an image", seen, Picture(picture), 0);
    return passed("an image2d_t comes back bit for bit");
}

Result check_statistics(const CheckContext& context) {
    Executor executor(context.device);
    const Image grid = reference::rough_grid({517, 301});
    const DeviceImage on_device = executor.allocate({grid.size});
    executor.upload(grid, on_device);
    const Histogram found = measure_histogram(executor, context.catalogue, on_device);
    const auto [low, high] = std::ranges::minmax(grid.values);
    if (found.range.low != low || found.range.high != high)
        throw Error("the range is {} to {}, not {} to {}", found.range.low, found.range.high, low, high);
    const auto count = static_cast<double>(grid.values.size());
    const double mean = std::accumulate(grid.values.begin(), grid.values.end(), 0.0) / count;
    if (!(std::abs(found.mean - mean) < 1e-4)) throw Error("the mean is {}, not {}", found.mean, mean);
    if (found.excluded != 0) throw Error("the histogram does not count each pixel once");

    const std::vector<std::uint64_t>& bins = found.counts.at(0);
    std::vector<double> expected(bins.size());
    for (const float value : grid.values)
        ++expected[std::min(bins.size() - 1, static_cast<std::size_t>((value - low) / (high - low) *
                                                                      static_cast<float>(bins.size())))];
    constexpr double count_tolerance = 16;  // rounding may put a value at a bin's edge in either bin
    for (std::size_t bin = 0; bin < bins.size(); ++bin)
        if (std::abs(static_cast<double>(bins[bin]) - expected[bin]) > count_tolerance)
            throw Error("bin {} of the histogram holds {}, not {}", bin, bins[bin], expected[bin]);
    return passed("the range, the mean and the histogram are right");
}

std::span<std::uint8_t> bytes_of(const Frame& frame) {
    return {static_cast<std::uint8_t*>(frame.pixels.get()), frame.bytes().size()};
}

/// Returns a frame of noise, and the colours that it should unpack to. In YUV the chroma is constant and
/// weak, so that packing the colours again loses nothing.
std::pair<Frame, Image> noisy_frame(Size size, Packing packing) {
    const Frame frame = Frame::blank(size, packing);
    const auto bytes = bytes_of(frame);
    std::minstd_rand random;
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(60 + random() % 128);
    if (packing.samples == Packing::Samples::Byte) return {frame, from_rgba8(bytes.data(), size, size.width)};

    constexpr int blue = 118, red = 140;
    std::ranges::fill(bytes.subspan(size.area(), size.area() / 4), blue);
    std::ranges::fill(bytes.last(size.area() / 4), red);
    Image colours{size, 4};
    for (const std::uint8_t luma : bytes.first(size.area())) {
        // These are the BT.709 formulas for studio range.
        const float y = static_cast<float>(luma - 16) / 219, r = y + 1.5748f * (red - 128) / 224,
                    b = y + 1.8556f * (blue - 128) / 224;
        colours.values.insert(colours.values.end(), {r, (y - 0.2126f * r - 0.0722f * b) / 0.7152f, b, 1});
    }
    return {frame, colours};
}

Result check_video(const CheckContext& context) {
    constexpr Size size{202, 78};
    Executor executor(context.device);
    const Image picture = copy_of(*test_picture(size).image);
    const auto prepared = Engine(context.catalogue, executor).prepare(context.request("copy", &picture));
    for (const auto& [name, samples] :
         {std::pair{"RGBA", Packing::Samples::Byte}, {"YUV", Packing::Samples::Planar}}) {
        const auto [frame, colours] = noisy_frame(size, {samples});
        FrameFeed feed(executor, context.catalogue, prepared->run, 0, frame);
        feed.put(frame);
        context.require_correct(fmt::format("an unpacked {} frame", name), prepared->run.render({}),
                                Picture(colours), 1e-3);
        FramePacker packer(executor, context.catalogue, prepared->run.result().layout.format, size,
                           frame.packing);
        const auto pending = packer.take(prepared->run, {});
        executor.wait(pending->event);
        const auto [sent, returned] = std::ranges::mismatch(bytes_of(frame), bytes_of(pending->frame));
        if (sent != bytes_of(frame).end())
            throw Error("byte {} of a packed {} frame is {}, not {}", sent - bytes_of(frame).begin(), name,
                        *returned, *sent);
    }
    return passed("RGBA and YUV frames are unpacked, and packed to the same bytes");
}

}  // namespace

std::vector<Check> transfer_checks() {
    return {{"reading buffers", true, check_reading},
            {"mapping buffers", true, check_mapping},
            {"reading images", true, check_images},
            {"ranges and histograms", true, check_statistics},
            {"video frames", false, check_video}};
}

}  // namespace cleave::doctor
