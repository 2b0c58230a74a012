#pragma once

#include <cstdint>

namespace cleave {

/// The state of the mouse. Its position runs from 0 to 1 across the picture, starting at the top left.
struct Pointer {
    double x = 0.5, y = 0.5;
    int button = 0;                     ///< 1 for the left button, 2 for the right, and 0 for none
    double motion_x = 0, motion_y = 0;  ///< in the position's units per second

    bool operator==(const Pointer&) const = default;
};

/// The values that change from one frame to the next.
struct FrameInputs {
    double time = 0;  ///< in seconds
    std::uint32_t frame = 0;
    std::int64_t steps = 1;  ///< how many steps a simulation takes before the frame is drawn
    Pointer pointer;
    bool restarts = false;  ///< whether the simulation restarts before it takes those steps
};

/// The values that can change from one launch to the next, without a new plan.
struct LaunchInputs {
    double time = 0;
    std::uint32_t frame = 0, step = 0;
    int turn = 0;  ///< the current iteration of a repeated stage
    double dt = 1.0 / 60;
    double aspect = 1;
    Pointer pointer;
};

}  // namespace cleave
