#pragma once

#include <cstdint>

namespace cleave {

/// Turns the time between frames into whole steps of a simulation.
class StepClock {
public:
    /// A longer frame counts as this long. Otherwise a slow device would fall behind by ever more steps.
    static constexpr double longest_frame_s = 1.0 / 15;

    /// Returns the number of steps for a frame that comes `elapsed_s` after the last.
    std::int64_t steps_after(double elapsed_s, double steps_per_second);

private:
    double owed_ = 0;
    double average_ = 1;  // steps per frame, smoothed
};

}  // namespace cleave
