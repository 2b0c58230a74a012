#include "runtime/simulation/simulation_history.hpp"

namespace cleave {

double SimulationHistory::value_of(const RangeLimit& widening, double otherwise) const {
    const auto found = ranges.find(widening.range);
    if (found == ranges.end()) return otherwise;
    const Range range =
        or_zero(widening.of_channels ? found->second.of_channels : found->second.of_luminance);
    return std::lerp(range.low, range.high, widening.place);
}

}  // namespace cleave
