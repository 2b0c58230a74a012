#pragma once

#include "compute/executor.hpp"
#include "pipeline/inspection.hpp"

// Measures pictures on the device. Each function waits for the queue.
namespace cleave {

/// The least and greatest finite values.
struct Extremes {
    Range of_luminance = Range::none(), of_channels = Range::none();

    void include(const Extremes& other);
};

/// The range itself, or 0 to 0 in place of an empty one.
Range or_zero(Range range);

Extremes measure_extremes(Executor& executor, const Catalogue& catalogue, const DeviceImage& image);
Histogram measure_histogram(Executor& executor, const Catalogue& catalogue, const DeviceImage& image);

}  // namespace cleave
