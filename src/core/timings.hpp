#pragma once

#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "core/names.hpp"
#include "core/statistics.hpp"

namespace cleave {

struct KernelTimings {
    Names stages;  ///< all that the kernel computes; none if it only converts the result for showing
    std::string kernel;
    Samples ms;  ///< on the device's clock

    std::string label() const {
        return stages.empty() ? "to RGBA8" : fmt::format("{}", fmt::join(stages, "+"));
    }
};

/// Work on the host that belongs to a frame: acquiring, releasing, copying, drawing.
struct StepTimings {
    std::string name;
    Samples ms;
};

/// What one variant has cost, frame by frame.
struct Timings {
    std::string variant;
    Samples frame_ms;  ///< wall time
    std::vector<KernelTimings> kernels;
    std::vector<StepTimings> steps;
};

}  // namespace cleave
