#pragma once

#include "core/frame_inputs.hpp"
#include "plan/plan.hpp"

namespace cleave {

/// All that a launch can be told of when it runs.
struct LaunchInputs {
    double time = 0;
    std::uint32_t frame = 0, step = 0;
    int turn = 0;
    double dt = 1.0 / 60;
    double aspect = 1;
    Pointer pointer;
};

/// As a kernel takes a scalar or a vector. Three components take the room of four.
argument::Bytes pack(std::vector<double> numbers, std::size_t scalar_bytes, bool whole);

/// The numbers that a live parameter has then.
std::vector<double> numbers_at(const argument::Live& live, const LaunchInputs& launch_inputs);

}  // namespace cleave
