#pragma once

#include <cstdint>

namespace cleave {

/// Turns the time between frames into whole steps of a simulation.
class StepClock {
public:
    /// A longer frame counts as this long, or a slow device would owe ever more steps.
    static constexpr double longest_frame_s = 1.0 / 15;

    std::int64_t steps_after(double elapsed_s, double steps_per_second);

private:
    double owed_ = 0;
    double usual_ = 1;  // steps a frame, smoothed
};

}  // namespace cleave
