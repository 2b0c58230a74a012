#pragma once

#include "chain/shape.hpp"
#include "plan/plan.hpp"

namespace cleave {

struct PlanOptions {
    Shape shape;
    Sink sink = Sink::Native;
    std::size_t max_group_size = 256;
    double step_rate = 60;
    bool inputs_move = false;  ///< they are video, which is unpacked on the device, so the host has no copy
    bool in_tiles = false;     ///< for a native sink, and no tuned kernels
};

}  // namespace cleave
