#pragma once

#include "chain/shape.hpp"
#include "plan/plan.hpp"

namespace cleave {

/// The settings and device limits that the planner needs, besides the graph and the variant.
struct PlanOptions {
    Shape shape;
    Sink sink = Sink::Native;
    std::size_t max_group_size = 256;
    double step_rate = 60;
    bool inputs_move = false;  ///< the inputs are video, so the host has no unpacked copy of them
    bool in_tiles = false;     ///< requires a native sink and no hand-tuned kernels
    std::size_t local_memory = std::size_t{32}
                               << 10;  ///< in bytes; the default is the least that OpenCL allows
    int compute_units = 1;
};

}  // namespace cleave
