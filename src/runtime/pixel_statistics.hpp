#pragma once

#include "runtime/device/executor.hpp"
#include "session/inspection.hpp"

// Measures pictures on the device. Each function waits for the queue.
namespace cleave {

/// Builds and allocates at once, and returns what measures the picture as it then is, from any one thread.
std::function<ValueRanges()> extremes_meter(Executor& executor, const Catalogue& catalogue,
                                            const DeviceImage& image);

ValueRanges measure_extremes(Executor& executor, const Catalogue& catalogue, const DeviceImage& image);
Histogram measure_histogram(Executor& executor, const Catalogue& catalogue, const DeviceImage& image);

}  // namespace cleave
