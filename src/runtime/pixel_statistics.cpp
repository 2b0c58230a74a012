#include "runtime/pixel_statistics.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "core/rounding.hpp"
#include "plan/pixel_access.hpp"

namespace cleave {
namespace {

/// A buffer for a kernel's results, which starts as zeros.
template <typename Item>
class ResultBuffer {
public:
    ResultBuffer(const Executor& executor, std::size_t count)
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

/// Returns the number of channels without alpha.
int counted_channels(Format format) {
    return is_colour(format) ? 3 : channels_of(format);
}

std::string defines_for(const BufferLayout& layout) {
    const Format format = layout.format;
    return fmt::format(
        "#define DEFINE_PICTURE {}#define AS_FLOAT4(pixel) {}\n#define CHANNELS {}\n#define IS_COLOUR {:d}\n",
        access_definition("picture", layout),
        converted_pixel("pixel", format, is_colour(format) ? Format::Float4 : Format::Data4),
        counted_channels(format), is_colour(format));
}

/// One of the measuring kernels, and the division of a picture among its work-items.
class StatisticsKernel {
public:
    StatisticsKernel(Executor& executor, const Catalogue& catalogue, const std::string& name,
                     const DeviceImage& image, std::size_t bands_on_cpu)
        : executor_(executor), image_(image) {
        constexpr std::size_t pixels_per_item = 8, max_groups = 16384;
        const bool is_cpu = executor.device().is_cpu();
        kernel_ = executor.programs().kernel(
            defines_for(image.layout) + catalogue.engine_source(is_cpu ? "measure_cpu.cl" : "measure_gpu.cl"),
            name);
        group_ = executor.allowed_group(kernel_, is_cpu ? Extent{16, 1} : Extent{128, 1})[0];
        results_ = is_cpu
                       ? bands_on_cpu
                       : std::min(max_groups, ceil_div(image.layout.size.area(), pixels_per_item * group_));
        items_ = is_cpu ? results_ : results_ * group_;
    }

    /// Returns the number of partial results: one for each work-item on a CPU, and one for each group on a
    /// GPU.
    std::size_t results() const { return results_; }

    template <typename... Extra>
    void run(const Extra&... extra) {
        const BufferLayout& layout = image_.layout;
        set_arguments(kernel_, 0, image_.buffer, layout.pitch(), layout.size.width, layout.size.height,
                      extra...);
        executor_.queue().enqueueNDRangeKernel(kernel_, cl::NullRange, items_, group_);
    }

private:
    const Executor& executor_;
    DeviceImage image_;
    cl::Kernel kernel_;
    std::size_t group_ = 0, items_ = 0, results_ = 0;
};

/// Calls `visit` with the picture or, if it is spilled, with each of its tiles.
void for_each_tile(const Executor& executor, const DeviceImage& image,
                   const std::function<void(const DeviceImage&)>& visit) {
    if (!image.spilled) return visit(image);
    const int height = image.layout.size.height, rows = executor.rows_per_tile(image);
    for (int top = 0; top < height; top += rows)
        visit(executor.fetch_rows(image, top, std::min(rows, height - top)));
}

}  // namespace

std::function<ValueRanges()> make_range_measurer(Executor& executor, const Catalogue& catalogue,
                                                 const DeviceImage& image) {
    StatisticsKernel kernel(executor, catalogue, "range", image, 4096);
    return [kernel, results = ResultBuffer<cl_float4>(executor, kernel.results())]() mutable {
        kernel.run(results.buffer());
        ValueRanges whole;
        for (const cl_float4& band : results.read())
            whole.include({{band.s[0], band.s[1]}, {band.s[2], band.s[3]}});
        return whole;
    };
}

ValueRanges measure_ranges(Executor& executor, const Catalogue& catalogue, const DeviceImage& image) {
    ValueRanges whole;
    for_each_tile(executor, image, [&](const DeviceImage& tile) {
        whole.include(make_range_measurer(executor, catalogue, tile)());
    });
    return whole;
}

Histogram measure_histogram(Executor& executor, const Catalogue& catalogue, const DeviceImage& image) {
    constexpr std::size_t bins = 128;
    const std::size_t channels = counted_channels(image.layout.format);
    Histogram histogram{or_zero(measure_ranges(executor, catalogue, image).of_channels)};
    const double span = histogram.range.high - histogram.range.low;
    histogram.counts.assign(channels, std::vector<std::uint64_t>(bins));
    std::uint64_t total = 0;
    double sum = 0;
    for_each_tile(executor, image, [&](const DeviceImage& tile) {
        StatisticsKernel kernel(executor, catalogue, "histogram", tile, 512);
        ResultBuffer<cl_uint> counts(executor,
                                     (executor.device().is_cpu() ? kernel.results() : 1) * channels * bins);
        ResultBuffer<float> sums(executor, kernel.results());
        kernel.run(static_cast<float>(histogram.range.low), static_cast<float>(span > 0 ? 1 / span : 0),
                   static_cast<int>(bins), counts.buffer(), sums.buffer());
        std::size_t index = 0;
        for (const cl_uint count : counts.read()) {
            histogram.counts[index / bins % channels][index % bins] += count;
            total += count;
            ++index;
        }
        const std::vector<float>& partial_sums = sums.read();
        sum = std::accumulate(partial_sums.begin(), partial_sums.end(), sum);
    });
    histogram.excluded = channels * image.layout.size.area() - total;
    histogram.mean = histogram.range.low + span * sum / std::max(1.0, static_cast<double>(total));
    return histogram;
}

}  // namespace cleave
