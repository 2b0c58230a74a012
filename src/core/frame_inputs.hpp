#pragma once

#include <cstdint>

namespace cleave {

/// The mouse, in shares of the picture from its top left.
struct Pointer {
    double x = 0.5, y = 0.5;
    int button = 0;                     ///< 1 for the left, 2 for the right
    double motion_x = 0, motion_y = 0;  ///< a second

    bool operator==(const Pointer&) const = default;
};

/// What differs from one frame to the next.
struct FrameInputs {
    double time = 0;  ///< in seconds
    std::uint32_t frame = 0;
    std::int64_t steps = 1;  ///< that a simulation takes before it is drawn
    Pointer pointer;
    bool restarts = false;  ///< the simulation, before those steps
};

/// The values that a kernel can be given anew at each launch.
struct LaunchInputs {
    double time = 0;
    std::uint32_t frame = 0, step = 0;
    int turn = 0;  ///< of a repeated stage
    double dt = 1.0 / 60;
    double aspect = 1;
    Pointer pointer;
};

}  // namespace cleave
