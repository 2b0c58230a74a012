#pragma once

#include <fmt/ranges.h>

#include <optional>
#include <string>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/strings.hpp"
#include "core/timing/command_kind.hpp"
#include "core/timing/statistics.hpp"

namespace cleave {

/// The measured times of one kernel, transfer or host function in a plan.
struct KernelTimings {
    Strings stages;  ///< the stages that the kernel computes; empty if it only converts a picture
    std::string kernel;
    RecentSamples ms;          ///< the total for its launches in each frame, on the device's clock
    int launches = 1;          ///< in the latest frame that ran it; a sliced launch counts once
    int slices = 1;            ///< how many slices the latest launch had
    bool is_too_long = false;  ///< the launch is long enough to need slicing, but cannot be sliced
    CommandKind kind = CommandKind::Kernel;
    std::optional<Diagnostic> lanes_obstacle;  ///< the line that keeps it to one pixel at a time, on a CPU

    std::string label() const {
        if (stages.empty()) return kernel == "to_rgba8" ? "to RGBA8" : kernel;
        return fmt::format("{}", fmt::join(stages, "+"));
    }
};

/// The measured times of one task that the host does for each frame, such as acquiring the texture or
/// drawing.
struct HostTimings {
    std::string name;
    RecentSamples ms;
};

/// How much work a stage does in one frame, in a unit that the chain names.
struct StageWork {
    std::string stage, unit;
    double amount = 0;
};

/// The measured times of one variant, frame by frame.
struct Timings {
    std::string variant;
    RecentSamples frame_ms;  ///< wall time
    std::vector<KernelTimings> kernels;
    std::vector<HostTimings> host_operations;
    std::vector<StageWork> work;  ///< filled only if every frame does the same work
};

}  // namespace cleave
