#pragma once

#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "core/strings.hpp"
#include "core/timing/command_kind.hpp"
#include "core/timing/statistics.hpp"

namespace cleave {

struct KernelTimings {
    Strings stages;  ///< all that the kernel computes; none if it only converts a picture
    std::string kernel;
    RecentSamples ms;          ///< on the device's clock, for all its launches in a frame
    int launches = 1;          ///< in the latest frame that had any, however they were sliced
    int slices = 1;            ///< of the latest launch
    bool is_too_long = false;  ///< it should be sliced, and cannot be
    CommandKind kind = CommandKind::Kernel;

    std::string label() const {
        if (stages.empty()) return kernel == "to_rgba8" ? "to RGBA8" : kernel;
        return fmt::format("{}", fmt::join(stages, "+"));
    }
};

/// Work on the host that belongs to a frame: acquiring, releasing, copying, drawing.
struct HostTimings {
    std::string name;
    RecentSamples ms;
};

/// What a stage does in a frame, in a unit of its own.
struct StageWork {
    std::string stage, unit;
    double amount = 0;
};

/// What one variant has cost, frame by frame.
struct Timings {
    std::string variant;
    RecentSamples frame_ms;  ///< wall time
    std::vector<KernelTimings> kernels;
    std::vector<HostTimings> steps;
    std::vector<StageWork> work;  ///< where every frame does the same
};

}  // namespace cleave
