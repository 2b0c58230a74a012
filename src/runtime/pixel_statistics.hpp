#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "catalogue/catalogue.hpp"
#include "runtime/device/executor.hpp"

// These functions measure pictures on the device. Each measurement waits for the queue.
namespace cleave {

/// A histogram of a picture's finite values. Alpha is not included.
struct Histogram {
    Range range;
    double mean = 0;
    std::uint64_t excluded = 0;  ///< the number of NaNs, infinities and hidden colour values
    std::vector<std::vector<std::uint64_t>> counts;  ///< by channel, then by equal bins of `range`
};

/// Returns a function that measures the range of the picture's current contents. The kernel is built and its
/// buffer is allocated now, so the function may run on another thread, though only on one at a time.
std::function<ValueRanges()> make_range_measurer(Executor& executor, const Catalogue& catalogue,
                                                 const DeviceImage& image);

ValueRanges measure_ranges(Executor& executor, const Catalogue& catalogue, const DeviceImage& image);
Histogram measure_histogram(Executor& executor, const Catalogue& catalogue, const DeviceImage& image);

}  // namespace cleave
