#pragma once

#include "core/measurements.hpp"
#include "engine/engine.hpp"

namespace cleave {

/// One way of running a chain, as the tuner found it.
struct Attempt {
    Variant variant;
    std::string outcome;       ///< "best so far", "tie", "slower", "rejected" or "failed"
    std::optional<double> ms;  ///< a frame, by its ratio to the best so far
    std::string remark;
};

struct Tuning {
    Variant winner;
    Size size;
    double ms = 0, default_ms = 0;  ///< from a last race between the two
    bool beats_default = false;
    bool is_finished = true;  ///< otherwise the time ran out
    std::vector<Attempt> attempts;
};

/// Looks for the fastest cuts, shape and work-groups that give the default variant's picture. It starts
/// nothing new after `seconds`; without that, it tries every set of cuts in every shape.
Tuning tune(Engine& engine, const Request& request, std::optional<double> seconds,
            const std::function<void(const Attempt&)>& tell);

/// The shapes of kernel that are worth trying on that device. The first is empty, for its own.
Names shapes_for(const Device& device);

}  // namespace cleave
