#pragma once

#include "compute/executor.hpp"

namespace cleave {

/// The least and greatest finite value, or luminance; 0 to 0 if there is none. Waits for the queue.
Range measure_range(Executor& executor, const Catalogue& catalogue, const DeviceImage& image);

}  // namespace cleave
