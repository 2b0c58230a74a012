#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>
#include "plan/arguments.hpp"

namespace cleave {

/// What has been seen of a simulation since its start.
struct SimulationHistory {
    std::map<RangeKey, ValueRanges> ranges;

    /// For each state and channel, the greatest share of its pixels that has been finite.
    std::vector<std::array<double, 4>> most_finite;
    std::int64_t checked_step = -1;  ///< the last at which the states were counted
    std::string blow_up;  ///< a sentence that names the state and the step; empty while all is well

    /// `otherwise`, if it has no such range.
    double value_of(const RangeLimit& widening, double otherwise) const;
};

}  // namespace cleave
