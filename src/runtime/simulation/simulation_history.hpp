#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "plan/arguments.hpp"

namespace cleave {

/// Records what has been measured of a simulation since its start.
struct SimulationHistory {
    std::map<RangeKey, ValueRanges> ranges;

    /// For each state and channel, this holds the greatest share of its pixels that has been finite.
    std::vector<std::array<double, 4>> max_finite_share;
    std::int64_t checked_step = -1;  ///< the last step at which the states were checked
    std::string blow_up;  ///< a message that names the state and the step; empty unless a state has blown up

    /// The step at which a checkpoint was loaded. Its ranges already include that step.
    std::int64_t resumed_step = -1;
    /// The step counts that the simulation can go back to, oldest first.
    std::vector<std::int64_t> copied_steps;

    /// Returns the current value of a limit, or `otherwise` if its range has not been measured.
    double value_of(const RangeLimit& limit, double otherwise) const;
};

}  // namespace cleave
