#include "runtime/simulation/simulation_history.hpp"

#include <cmath>

namespace cleave {

double SimulationHistory::value_of(const RangeLimit& limit, double otherwise) const {
    const auto found = ranges.find(limit.range);
    if (found == ranges.end()) return otherwise;
    const Range range = or_zero(limit.of_channels ? found->second.of_channels : found->second.of_luminance);
    return std::lerp(range.low, range.high, limit.place);
}

}  // namespace cleave
