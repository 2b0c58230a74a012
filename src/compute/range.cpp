#include "compute/range.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave {
namespace {

template <typename Item>
class Results {
public:
    Results(const Executor& executor, std::size_t count)
        : queue_(executor.queue()),
          count_(count),
          buffer_(executor.context(), CL_MEM_READ_WRITE, count * sizeof(Item)) {}

    const cl::Buffer& buffer() const { return buffer_; }
    std::vector<Item> read() const {
        std::vector<Item> items(count_);
        queue_.enqueueReadBuffer(buffer_, CL_TRUE, 0, count_ * sizeof(Item), items.data());
        return items;
    }

private:
    cl::CommandQueue queue_;
    std::size_t count_;
    cl::Buffer buffer_;
};

template <typename... Further>
void run_in_bands(Executor& executor, const Catalogue& catalogue, const std::string& name, std::size_t bands,
                  const DeviceImage& image, const Further&... further) {
    const BufferLayout& layout = image.layout;
    const int channels = layout.format == Format::Float ? 1 : layout.format == Format::Float4 ? 4 : 0;
    cl::CommandQueue queue = executor.queue();
    cl::KernelFunctor<cl::Buffer, int, int, int, int, Further...> kernel(
        executor.programs().kernel(catalogue.engine_source("range.cl"), name));
    kernel(cl::EnqueueArgs(queue, bands, std::min<std::size_t>(16, executor.device().max_group_size)),
           image.buffer, channels, layout.pitch(), layout.size.width, layout.size.height, further...);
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
    constexpr std::size_t bands = 4096;
    const Results<cl_float4> results(executor, bands);
    run_in_bands(executor, catalogue, "range", bands, image, results.buffer());
    Extremes whole;
    for (const cl_float4& band : results.read())
        whole.include({{band.s[0], band.s[1]}, {band.s[2], band.s[3]}});
    return whole;
}

Histogram measure_histogram(Executor& executor, const Catalogue& catalogue, const DeviceImage& image) {
    constexpr std::size_t bands = 512, bins = 128;
    const std::size_t channels = image.layout.format == Format::Float ? 1 : 3;
    Histogram histogram{or_zero(measure_extremes(executor, catalogue, image).of_channels)};
    const double span = histogram.range.high - histogram.range.low;
    const Results<cl_uint> counts(executor, bands * channels * bins);
    const Results<float> sums(executor, bands);
    run_in_bands(executor, catalogue, "histogram", bands, image, static_cast<float>(histogram.range.low),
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
    const std::vector<float> places = sums.read();
    histogram.left_out = channels * image.layout.size.area() - total;
    histogram.mean = histogram.range.low + span * std::accumulate(places.begin(), places.end(), 0.0) /
                                               std::max(1.0, static_cast<double>(total));
    return histogram;
}

}  // namespace cleave
