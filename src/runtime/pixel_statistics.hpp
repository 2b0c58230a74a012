#pragma once

#include "catalogue/catalogue.hpp"
#include "runtime/device/executor.hpp"

// Measures pictures on the device. Each function waits for the queue.
namespace cleave {

/// Of a picture's finite values, leaving out alpha.
struct Histogram {
    Range range;
    double mean = 0;
    std::uint64_t left_out = 0;                      ///< NaN, infinities and hidden colour
    std::vector<std::vector<std::uint64_t>> counts;  ///< by channel, then by equal parts of the range
};

/// Builds and allocates at once, and returns what measures the picture as it then is, from any one thread.
std::function<ValueRanges()> extremes_meter(Executor& executor, const Catalogue& catalogue,
                                            const DeviceImage& image);

ValueRanges measure_extremes(Executor& executor, const Catalogue& catalogue, const DeviceImage& image);
Histogram measure_histogram(Executor& executor, const Catalogue& catalogue, const DeviceImage& image);

}  // namespace cleave
