#include "player/step_clock.hpp"

#include <algorithm>
#include <cmath>

namespace cleave {

std::int64_t StepClock::steps_after(double elapsed_s, double steps_per_second) {
    const double due = std::min(elapsed_s, longest_frame_s) * steps_per_second;
    owed_ += due;
    average_ += (due - average_) / 8;
    // When the step rate is close to the frame rate, plain rounding would turn jitter into 0, 2, 0, 2 steps.
    const double steady = std::round(average_);
    const double steps = std::abs(owed_ - steady) < 0.9 ? steady : std::max(0.0, std::round(owed_));
    owed_ -= steps;
    return static_cast<std::int64_t>(steps);
}

}  // namespace cleave
