#include "compute/range.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/rounding.hpp"

namespace cleave {
namespace {

/// A buffer for a kernel to fill. It starts as zeros.
template <typename Item>
class Results {
public:
    Results(const Executor& executor, std::size_t count)
        : queue_(executor.queue()),
          items_(count),
          buffer_(executor.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, count * sizeof(Item),
                  items_.data()) {}

    const cl::Buffer& buffer() const { return buffer_; }
    const std::vector<Item>& read() {
        queue_.enqueueReadBuffer(buffer_, CL_TRUE, 0, items_.size() * sizeof(Item), items_.data());
        return items_;
    }

private:
    cl::CommandQueue queue_;
    std::vector<Item> items_;
    cl::Buffer buffer_;
};

/// How a picture is shared out among work-items.
struct Sharing {
    std::string_view file;
    std::size_t items, group;
    std::size_t results;  ///< one for each work-item on a CPU, and for each group on a GPU
};

Sharing sharing_for(const Device& device, Size size, std::size_t bands_on_cpu) {
    if (device.is_cpu())
        return {"measure_cpu.cl", bands_on_cpu, std::min<std::size_t>(16, device.max_group_size),
                bands_on_cpu};
    constexpr std::size_t pixels_each = 8, most_groups = 16384;
    const std::size_t group = std::bit_floor(std::min<std::size_t>(128, device.max_group_size)),
                      groups = std::min(most_groups, parts_to_cover(size.area(), pixels_each * group));
    return {"measure_gpu.cl", groups * group, group, groups};
}

template <typename... Further>
void run_measuring(Executor& executor, const Catalogue& catalogue, const std::string& name,
                   const Sharing& sharing, const DeviceImage& image, const Further&... further) {
    const BufferLayout& layout = image.layout;
    const int channels = layout.format == Format::Float ? 1 : layout.format == Format::Float4 ? 4 : 0;
    cl::CommandQueue queue = executor.queue();
    cl::KernelFunctor<cl::Buffer, int, int, int, int, Further...> kernel(
        executor.programs().kernel(catalogue.engine_source(sharing.file), name));
    kernel(cl::EnqueueArgs(queue, sharing.items, sharing.group), image.buffer, channels, layout.pitch(),
           layout.size.width, layout.size.height, further...);
}

Extremes extremes_in_tiles(Executor& executor, const Catalogue& catalogue, const DeviceImage& spilled) {
    const int height = spilled.layout.size.height;
    const auto tiles =
        static_cast<int>(2 * spilled.layout.bytes() / executor.device().largest_allocation + 1);
    const int rows = std::max(1, height / tiles);
    Extremes whole;
    for (int top = 0; top < height; top += rows)
        whole.include(measure_extremes(executor, catalogue,
                                       executor.fetch_rows(spilled, top, std::min(rows, height - top))));
    return whole;
}

}  // namespace

void Extremes::include(const Extremes& other) {
    of_luminance.include(other.of_luminance);
    of_channels.include(other.of_channels);
}

Range or_zero(Range range) {
    return range.is_empty() ? Range{} : range;
}

Extremes measure_extremes(Executor& executor, const Catalogue& catalogue, const DeviceImage& image) {
    if (image.spilled) return extremes_in_tiles(executor, catalogue, image);
    const Sharing sharing = sharing_for(executor.device(), image.layout.size, 4096);
    Results<cl_float4> results(executor, sharing.results);
    run_measuring(executor, catalogue, "range", sharing, image, results.buffer());
    Extremes whole;
    for (const cl_float4& band : results.read())
        whole.include({{band.s[0], band.s[1]}, {band.s[2], band.s[3]}});
    return whole;
}

Histogram measure_histogram(Executor& executor, const Catalogue& catalogue, const DeviceImage& image) {
    constexpr std::size_t bins = 128;
    const Sharing sharing = sharing_for(executor.device(), image.layout.size, 512);
    const std::size_t channels = image.layout.format == Format::Float ? 1 : 3;
    Histogram histogram{or_zero(measure_extremes(executor, catalogue, image).of_channels)};
    const double span = histogram.range.high - histogram.range.low;
    Results<cl_uint> counts(executor, (executor.device().is_cpu() ? sharing.results : 1) * channels * bins);
    Results<float> sums(executor, sharing.results);
    run_measuring(executor, catalogue, "histogram", sharing, image, static_cast<float>(histogram.range.low),
                  static_cast<float>(span > 0 ? 1 / span : 0), static_cast<int>(bins), counts.buffer(),
                  sums.buffer());

    histogram.counts.assign(channels, std::vector<std::uint64_t>(bins));
    std::uint64_t total = 0;
    std::size_t place = 0;
    for (const cl_uint count : counts.read()) {
        histogram.counts[place / bins % channels][place % bins] += count;
        total += count;
        ++place;
    }
    const std::vector<float>& places = sums.read();
    histogram.left_out = channels * image.layout.size.area() - total;
    histogram.mean = histogram.range.low + span * std::accumulate(places.begin(), places.end(), 0.0) /
                                               std::max(1.0, static_cast<double>(total));
    return histogram;
}

}  // namespace cleave
