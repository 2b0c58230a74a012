#include "compute/range.hpp"

#include <algorithm>
#include <cmath>

namespace cleave {

Range measure_range(Executor& executor, const Catalogue& catalogue, const DeviceImage& image) {
    constexpr std::size_t band_count = 4096, group_size = 16;
    std::vector<cl_float2> bands(band_count);
    const cl::Buffer buffer(executor.context(), CL_MEM_WRITE_ONLY, band_count * sizeof(cl_float2));

    const BufferLayout& layout = image.layout;
    const int channels = layout.format == Format::Float ? 1 : layout.format == Format::Float4 ? 4 : 0;
    cl::CommandQueue queue = executor.queue();
    cl::KernelFunctor<cl::Buffer, int, int, int, int, cl::Buffer> range(
        executor.kernel(catalogue.engine_source("range.cl"), "range"));
    range(cl::EnqueueArgs(queue, band_count, std::min(group_size, executor.device().max_group_size)),
          image.buffer, channels, layout.pitch(), layout.size.width, layout.size.height, buffer);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, band_count * sizeof(cl_float2), bands.data());

    Range whole{INFINITY, -INFINITY};
    for (const cl_float2& band : bands)
        whole = {std::min<double>(whole.low, band.s[0]), std::max<double>(whole.high, band.s[1])};
    return whole.low <= whole.high ? whole : Range{};
}

}  // namespace cleave
